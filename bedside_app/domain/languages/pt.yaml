# Portuguese. Model-translated and not validated. en.yaml explains each key.
format: 2
name: Português
english_name: Portuguese
direction: ltr
fonts: []
provenance: Model-translated, and not validated by a translator or with patients.

screen:
  fixate: Mantenha os olhos na cruz.
  guess: Na dúvida, tente adivinhar. Não tenha pressa.
  practice: Primeiro, vamos praticar.
  practice_at_side: Agora os pontos aparecem ao lado.
  correct: Certo
  wrong: Não é essa
  saw_nothing: Não vi nada
  too_soon: Foi cedo demais. Responda agora.
  rest: Descanse os olhos.
  progress: Feito até agora
  done: Terminamos. Agradecemos a sua ajuda.

tasks:
  direction:
    instruction: Os pontos sobem. Eles se inclinam para a esquerda ou para a direita da linha?
    control_instruction: Às vezes os pontos ficam parados e formam uma seta. Para que lado ela se inclina?
    labels:
      left: Esquerda
      right: Direita
  speed:
    instruction: Os pontos aparecem duas vezes. Foram mais rápidos na primeira ou na segunda vez?
    control_instruction: Às vezes os pontos ficam parados. Havia uma figura na primeira ou na segunda vez?
    labels:
      first: Primeira
      second: Segunda
  coherence:
    instruction: Alguns pontos se movem juntos. Vão para cima, para baixo, para a esquerda ou para a direita?
    control_instruction: Às vezes os pontos ficam parados e formam uma seta. Para onde ela aponta?
    labels:
      up: Cima
      down: Baixo
      left: Esquerda
      right: Direita
  discontinuity:
    instruction: Os pontos se movem em duas partes, uma para cima e outra para baixo, ou todos juntos?
    control_instruction: Às vezes os pontos ficam parados e formam uma figura. Ela tem duas partes ou uma só?
    labels:
      split: Duas partes
      uniform: Uma só
  form:
    instruction: Uma figura aparece nos pontos em movimento. É um sinal de mais ou de menos?
    control_instruction: Às vezes os pontos ficam parados e formam a figura. É um sinal de mais ou de menos?
    labels:
      plus: Mais
      minus: Menos
  radial:
    instruction: Os pontos vão do centro para fora, ou de fora para o centro?
    control_instruction: Às vezes os pontos ficam parados e formam setas. Elas apontam para fora ou para dentro?
    labels:
      expanding: Para fora
      contracting: Para dentro

spoken:
  opening: Você vai ver pontos por um instante, de um lado ou do outro de uma cruz. Continue olhando para a cruz, mesmo quando os pontos aparecerem.
  keys: Depois, aperte a tecla que mostra o que os pontos fizeram.
  touch: Depois, toque na figura que mostra o que os pontos fizeram.
  card: Depois, aponte neste cartão a figura que mostra o que os pontos fizeram.
  difficulty: Vai ficar cada vez mais difícil, até ser preciso adivinhar. Todas as pessoas erram algumas. Se não viu nenhum ponto, me avise.
  difficulty_with_aphasia: Vai ficar cada vez mais difícil, até ser preciso adivinhar. Todas as pessoas erram algumas. Se não viu nenhum ponto, aponte para o círculo riscado.
  no_hurry: Não há pressa, e podemos parar quando quiser.

family:
  title: Seu teste de visão do movimento
  patient: Paciente
  date: Data
  about: Este teste examinou como você vê o movimento à sua esquerda e à sua direita.
  conclusions:
    left_worse: Neste teste, foi mais difícil para você ver o movimento à sua esquerda do que à sua direita.
    right_worse: Neste teste, foi mais difícil para você ver o movimento à sua direita do que à sua esquerda.
    both_raised: Neste teste, foi difícil para você ver o movimento dos dois lados.
    fields_alike: Este teste não encontrou uma grande diferença entre a sua esquerda e a sua direita. Uma diferença pequena pode passar despercebida.
    alike_so_far: Até agora, este teste não encontrou uma grande diferença entre a sua esquerda e a sua direita. Algumas partes do teste ainda não têm resultado.
    undecided: As respostas até agora não bastam para dar um resultado. Com mais testes, talvez seja possível obter um.
    not_testable: Desta vez, o teste não conseguiu medir como você vê o movimento.
  causes:
    left_not_seen: Parece que você não viu os pontos à sua esquerda.
    right_not_seen: Parece que você não viu os pontos à sua direita.
    left_partly_seen: Parece que você não viu os pontos em uma parte da área à sua esquerda.
    right_partly_seen: Parece que você não viu os pontos em uma parte da área à sua direita.
    neither_seen: Parece que você não viu os pontos em nenhum dos lados.
    not_understood: Não pudemos ter certeza de que a tarefa ficou clara para você.
    unreliable: As respostas variaram demais. Isso pode acontecer com o cansaço.
  other_side:
    impaired: Do outro lado, foi difícil para você ver o movimento.
    cleared: Do outro lado, as partes do teste que deram um resultado não encontraram um grande problema.
  unnoticed:
    left: Parece que muitas vezes você não notou os pontos à sua esquerda.
    right: Parece que muitas vezes você não notou os pontos à sua direita.
  changes:
    left_improved: Desde o seu último teste, ficou mais fácil ver o movimento à sua esquerda.
    right_improved: Desde o seu último teste, ficou mais fácil ver o movimento à sua direita.
    both_improved: Desde o seu último teste, ficou mais fácil ver o movimento dos dois lados.
    left_worsened: Desde o seu último teste, ficou mais difícil ver o movimento à sua esquerda.
    right_worsened: Desde o seu último teste, ficou mais difícil ver o movimento à sua direita.
    both_worsened: Desde o seu último teste, ficou mais difícil ver o movimento dos dois lados.
    steady: Desde o seu último teste, não houve uma grande mudança. Uma mudança pequena pode passar despercebida.
    cannot_say: Este teste não consegue dizer se algo mudou desde o anterior.
  doubtful: Este resultado é menos seguro do que o habitual. Pode ser preciso repetir o teste.
  sides:
    left: Sua esquerda
    right: Sua direita
    caption: Estes são os dois lados do que você vê quando olha para a frente. Não são os seus dois olhos.
  states:
    easier: Mais fácil de ver
    alike: Mais ou menos igual
    harder: Mais difícil de ver
    not_seen: Não visto
    partly_seen: Em parte não visto
    often_missed: Muitas vezes não notado
    seen: Visto
    not_known: Não se sabe
  cannot_decide: Este teste não é um diagnóstico. Ele não pode decidir se você pode dirigir.
  ask: Pergunte ao seu médico ou terapeuta o que este resultado significa para você.
  contact: Sua clínica
  simulated: Sessão simulada. Este não é o resultado de um paciente real.
  translation_note: Esta página foi traduzida por um modelo de inteligência artificial. A tradução não foi validada.
