# French. Model-translated and not validated. en.yaml explains each key.
format: 2
name: Français
english_name: French
direction: ltr
fonts: []
provenance: Model-translated, and not validated by a translator or with patients.

screen:
  fixate: Gardez les yeux sur la croix.
  guess: En cas de doute, devinez. Prenez votre temps.
  practice: D’abord, un peu d’entraînement.
  practice_at_side: Maintenant, les points apparaissent sur le côté.
  correct: C’est juste
  wrong: Ce n’est pas ça
  saw_nothing: Je n’ai rien vu
  too_soon: C’était trop tôt. Répondez maintenant.
  rest: Reposez vos yeux.
  progress: Déjà fait
  done: C’est terminé. Merci.

tasks:
  direction:
    instruction: Les points montent. Penchent-ils à gauche ou à droite du trait ?
    control_instruction: Parfois, les points sont immobiles et forment une flèche. De quel côté penche-t-elle ?
    labels:
      left: Gauche
      right: Droite
  speed:
    instruction: Vous voyez les points deux fois. Allaient-ils plus vite la première ou la deuxième fois ?
    control_instruction: Parfois, les points sont immobiles. Y avait-il une forme la première ou la deuxième fois ?
    labels:
      first: Première
      second: Deuxième
  coherence:
    instruction: Certains points se déplacent ensemble. Vont-ils en haut, en bas, à gauche ou à droite ?
    control_instruction: Parfois, les points sont immobiles et forment une flèche. Quelle direction indique-t-elle ?
    labels:
      up: Haut
      down: Bas
      left: Gauche
      right: Droite
  discontinuity:
    instruction: Les points bougent-ils en deux parties, l’une vers le haut et l’autre vers le bas, ou tous ensemble ?
    control_instruction: Parfois, les points sont immobiles et dessinent une forme. Est-elle en deux parties ou d’un seul bloc ?
    labels:
      split: Deux parties
      uniform: Un seul bloc
  form:
    instruction: Une forme apparaît dans les points qui bougent. Est-ce un plus ou un moins ?
    control_instruction: Parfois, les points sont immobiles et dessinent la forme. Est-ce un plus ou un moins ?
    labels:
      plus: Plus
      minus: Moins
  radial:
    instruction: Les points vont-ils du centre vers l’extérieur, ou de l’extérieur vers le centre ?
    control_instruction: Parfois, les points sont immobiles et forment des flèches. Pointent-elles vers l’extérieur ou vers le centre ?
    labels:
      expanding: Vers l’extérieur
      contracting: Vers le centre

spoken:
  opening: Vous allez voir des points un court instant, d’un côté ou de l’autre d’une croix. Continuez à regarder la croix, même quand les points apparaissent.
  keys: Ensuite, appuyez sur la touche qui montre ce que les points ont fait.
  touch: Ensuite, touchez l’image qui montre ce que les points ont fait.
  card: Ensuite, montrez sur cette carte l’image qui correspond à ce que les points ont fait.
  difficulty: Ce sera de plus en plus difficile, jusqu’à devoir deviner. Tout le monde fait des erreurs. Si vous n’avez vu aucun point, dites-le-moi.
  difficulty_with_aphasia: Ce sera de plus en plus difficile, jusqu’à devoir deviner. Tout le monde fait des erreurs. Si vous n’avez vu aucun point, montrez le cercle barré.
  no_hurry: Rien ne presse, et nous pouvons arrêter quand vous voulez.

family:
  title: Votre test de vision du mouvement
  patient: Patient
  date: Date
  about: Ce test a examiné comment vous voyez le mouvement à votre gauche et à votre droite.
  conclusions:
    left_worse: Dans ce test, vous avez eu plus de mal à voir le mouvement à votre gauche qu’à votre droite.
    right_worse: Dans ce test, vous avez eu plus de mal à voir le mouvement à votre droite qu’à votre gauche.
    both_raised: Dans ce test, vous avez eu du mal à voir le mouvement des deux côtés.
    fields_alike: Ce test n’a pas trouvé de grande différence entre votre gauche et votre droite. Une petite différence peut lui échapper.
    alike_so_far: Jusqu’ici, ce test n’a pas trouvé de grande différence entre votre gauche et votre droite. Certaines parties du test n’ont pas encore de résultat.
    undecided: Les réponses données jusqu’ici ne suffisent pas pour obtenir un résultat. Poursuivre le test pourrait en donner un.
    not_testable: Cette fois, le test n’a pas pu mesurer comment vous voyez le mouvement.
  causes:
    left_not_seen: Il semble que vous n’ayez pas vu les points à votre gauche.
    right_not_seen: Il semble que vous n’ayez pas vu les points à votre droite.
    left_partly_seen: Il semble que vous n’ayez pas vu les points dans une partie de la zone à votre gauche.
    right_partly_seen: Il semble que vous n’ayez pas vu les points dans une partie de la zone à votre droite.
    neither_seen: Il semble que vous n’ayez vu les points d’aucun côté.
    not_understood: Nous n’avons pas pu nous assurer que la consigne était claire pour vous.
    unreliable: Les réponses ont trop varié. Cela peut arriver avec la fatigue.
  other_side:
    impaired: De l’autre côté, vous avez eu du mal à voir le mouvement.
    cleared: De l’autre côté, les parties du test qui ont donné un résultat n’ont pas trouvé de grand problème.
  unnoticed:
    left: Il semble que, souvent, vous n’ayez pas remarqué les points à votre gauche.
    right: Il semble que, souvent, vous n’ayez pas remarqué les points à votre droite.
  changes:
    left_improved: Depuis votre dernier test, vous voyez plus facilement le mouvement à votre gauche.
    right_improved: Depuis votre dernier test, vous voyez plus facilement le mouvement à votre droite.
    both_improved: Depuis votre dernier test, vous voyez plus facilement le mouvement des deux côtés.
    left_worsened: Depuis votre dernier test, vous avez plus de mal à voir le mouvement à votre gauche.
    right_worsened: Depuis votre dernier test, vous avez plus de mal à voir le mouvement à votre droite.
    both_worsened: Depuis votre dernier test, vous avez plus de mal à voir le mouvement des deux côtés.
    steady: Depuis votre dernier test, il n’y a pas eu de grand changement. Un petit changement peut passer inaperçu.
    cannot_say: Ce test ne permet pas de dire si quelque chose a changé depuis le précédent.
  doubtful: Ce résultat est moins sûr que d’habitude. Il faudra peut-être refaire le test.
  sides:
    left: Votre gauche
    right: Votre droite
    caption: Ce sont les deux côtés de ce que vous voyez en regardant droit devant vous. Ce ne sont pas vos deux yeux.
  states:
    easier: Plus facile à voir
    alike: À peu près pareil
    harder: Plus difficile à voir
    not_seen: Non vu
    partly_seen: En partie non vu
    often_missed: Souvent manqué
    seen: Vu
    not_known: Inconnu
  cannot_decide: Ce test n’est pas un diagnostic. Il ne permet pas de décider si vous pouvez conduire.
  ask: Demandez à votre médecin ou à votre thérapeute ce que ce résultat signifie pour vous.
  contact: Votre service de soins
  simulated: Séance simulée. Ce n’est pas le résultat d’un vrai patient.
  translation_note: Cette page a été traduite par un modèle d’intelligence artificielle. La traduction n’est pas validée.
