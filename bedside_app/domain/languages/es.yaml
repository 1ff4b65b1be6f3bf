# Spanish. Model-translated and not validated. en.yaml explains each key.
format: 2
name: Español
english_name: Spanish
direction: ltr
fonts: []
provenance: Model-translated, and not validated by a translator or with patients.

screen:
  fixate: Mantenga la mirada en la cruz.
  guess: Si tiene dudas, adivine. Tómese su tiempo.
  practice: Primero, vamos a practicar.
  practice_at_side: Ahora los puntos aparecen a un lado.
  correct: Correcto
  wrong: Esa no es
  saw_nothing: No vi nada
  too_soon: Fue demasiado pronto. Responda ahora.
  rest: Descanse la vista.
  progress: Hecho hasta ahora
  done: Eso es todo. Gracias.

tasks:
  direction:
    instruction: Los puntos suben. ¿Se inclinan a la izquierda o a la derecha de la línea?
    control_instruction: A veces los puntos están quietos y forman una flecha. ¿Hacia qué lado se inclina?
    labels:
      left: Izquierda
      right: Derecha
  speed:
    instruction: Verá los puntos dos veces. ¿Iban más rápido la primera vez o la segunda?
    control_instruction: A veces los puntos están quietos. ¿Había una figura la primera vez o la segunda?
    labels:
      first: Primera
      second: Segunda
  coherence:
    instruction: Algunos puntos se mueven juntos. ¿Van hacia arriba, abajo, la izquierda o la derecha?
    control_instruction: A veces los puntos están quietos y forman una flecha. ¿Hacia dónde apunta?
    labels:
      up: Arriba
      down: Abajo
      left: Izquierda
      right: Derecha
  discontinuity:
    instruction: ¿Los puntos se mueven en dos partes, una hacia arriba y otra hacia abajo, o todos juntos?
    control_instruction: A veces los puntos están quietos y forman una figura. ¿Tiene dos partes o una sola?
    labels:
      split: Dos partes
      uniform: Una sola
  form:
    instruction: Aparece una figura entre los puntos que se mueven. ¿Es un signo más o un signo menos?
    control_instruction: A veces los puntos están quietos y forman la figura. ¿Es un signo más o un signo menos?
    labels:
      plus: Más
      minus: Menos
  radial:
    instruction: ¿Los puntos van del centro hacia fuera, o de fuera hacia el centro?
    control_instruction: A veces los puntos están quietos y forman flechas. ¿Apuntan hacia fuera o hacia dentro?
    labels:
      expanding: Hacia fuera
      contracting: Hacia dentro

spoken:
  opening: Verá unos puntos durante un momento, a un lado u otro de una cruz. Siga mirando la cruz, incluso cuando aparezcan los puntos.
  keys: Después, presione la tecla que indica lo que hicieron los puntos.
  touch: Después, toque el dibujo que muestra lo que hicieron los puntos.
  card: Después, señale en esta tarjeta el dibujo que muestra lo que hicieron los puntos.
  difficulty: Será cada vez más difícil, hasta que tenga que adivinar. Todo el mundo falla algunas. Si no vio ningún punto, dígamelo.
  difficulty_with_aphasia: Será cada vez más difícil, hasta que tenga que adivinar. Todo el mundo falla algunas. Si no vio ningún punto, señale el círculo tachado.
  no_hurry: No hay prisa, y podemos parar cuando quiera.

family:
  title: Su prueba de visión del movimiento
  patient: Paciente
  date: Fecha
  about: Esta prueba examinó cómo ve usted el movimiento a su izquierda y a su derecha.
  conclusions:
    left_worse: En esta prueba, le costó más ver el movimiento a su izquierda que a su derecha.
    right_worse: En esta prueba, le costó más ver el movimiento a su derecha que a su izquierda.
    both_raised: En esta prueba, le costó ver el movimiento en los dos lados.
    fields_alike: Esta prueba no encontró una gran diferencia entre su izquierda y su derecha. Puede pasar por alto una diferencia pequeña.
    alike_so_far: Hasta ahora, esta prueba no ha encontrado una gran diferencia entre su izquierda y su derecha. Algunas partes de la prueba aún no tienen resultado.
    undecided: Las respuestas dadas hasta ahora no bastan para dar un resultado. Con más pruebas quizá se obtenga uno.
    not_testable: Esta vez, la prueba no pudo medir cómo ve usted el movimiento.
  causes:
    left_not_seen: Parece que no vio los puntos a su izquierda.
    right_not_seen: Parece que no vio los puntos a su derecha.
    left_partly_seen: Parece que no vio los puntos en una parte de la zona a su izquierda.
    right_partly_seen: Parece que no vio los puntos en una parte de la zona a su derecha.
    neither_seen: Parece que no vio los puntos en ninguno de los dos lados.
    not_understood: No pudimos asegurarnos de que la tarea le quedara clara.
    unreliable: Las respuestas variaron demasiado. Esto puede pasar con el cansancio.
  other_side:
    impaired: En el otro lado, le costó ver el movimiento.
    cleared: En el otro lado, las partes de la prueba que dieron un resultado no encontraron un gran problema.
  unnoticed:
    left: Parece que muchas veces no notó los puntos a su izquierda.
    right: Parece que muchas veces no notó los puntos a su derecha.
  changes:
    left_improved: Desde su última prueba, le cuesta menos ver el movimiento a su izquierda.
    right_improved: Desde su última prueba, le cuesta menos ver el movimiento a su derecha.
    both_improved: Desde su última prueba, le cuesta menos ver el movimiento en los dos lados.
    left_worsened: Desde su última prueba, le cuesta más ver el movimiento a su izquierda.
    right_worsened: Desde su última prueba, le cuesta más ver el movimiento a su derecha.
    both_worsened: Desde su última prueba, le cuesta más ver el movimiento en los dos lados.
    steady: Desde su última prueba, no ha habido un gran cambio. Un cambio pequeño puede pasar inadvertido.
    cannot_say: Esta prueba no puede decir si algo ha cambiado desde la anterior.
  doubtful: Este resultado es menos seguro de lo habitual. Puede que haya que repetir la prueba.
  sides:
    left: Su izquierda
    right: Su derecha
    caption: Son los dos lados de lo que ve cuando mira al frente. No son sus dos ojos.
  states:
    easier: Cuesta menos ver
    alike: Más o menos igual
    harder: Cuesta más ver
    not_seen: No se ve
    partly_seen: En parte no se ve
    often_missed: A menudo no se nota
    seen: Se ve
    not_known: No se sabe
  cannot_decide: Esta prueba no es un diagnóstico. No puede decidir si usted puede conducir.
  ask: Pregunte a su médico o terapeuta qué significa este resultado para usted.
  contact: Su centro
  simulated: Sesión simulada. No es el resultado de un paciente real.
  translation_note: Esta página fue traducida por un modelo de inteligencia artificial. La traducción no está validada.
