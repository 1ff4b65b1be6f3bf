# German. Model-translated and not validated. en.yaml explains each key.
format: 2
name: Deutsch
english_name: German
direction: ltr
fonts: []
provenance: Model-translated, and not validated by a translator or with patients.

screen:
  fixate: Schauen Sie immer auf das Kreuz.
  guess: Wenn Sie unsicher sind, raten Sie. Lassen Sie sich Zeit.
  practice: Zuerst üben wir ein wenig.
  practice_at_side: Jetzt erscheinen die Punkte an der Seite.
  correct: Richtig
  wrong: Nicht richtig
  saw_nothing: Ich habe nichts gesehen
  too_soon: Das war zu früh. Antworten Sie jetzt.
  rest: Ruhen Sie Ihre Augen aus.
  progress: Bisher geschafft
  done: Das war alles. Vielen Dank.

tasks:
  direction:
    instruction: Die Punkte wandern nach oben. Neigen sie sich von der Linie aus nach links oder nach rechts?
    control_instruction: Manchmal stehen die Punkte still und bilden einen Pfeil. Zu welcher Seite neigt er sich?
    labels:
      left: Links
      right: Rechts
  speed:
    instruction: Sie sehen die Punkte zweimal. Waren sie beim ersten oder beim zweiten Mal schneller?
    control_instruction: Manchmal stehen die Punkte still. War beim ersten oder beim zweiten Mal eine Form zu sehen?
    labels:
      first: Erstes Mal
      second: Zweites Mal
  coherence:
    instruction: Einige Punkte wandern gemeinsam. Wandern sie nach oben, unten, links oder rechts?
    control_instruction: Manchmal stehen die Punkte still und bilden einen Pfeil. Wohin zeigt er?
    labels:
      up: Oben
      down: Unten
      left: Links
      right: Rechts
  discontinuity:
    instruction: Bewegen sich die Punkte in zwei Teilen, einer nach oben und einer nach unten, oder als ein Ganzes?
    control_instruction: Manchmal stehen die Punkte still und bilden eine Form. Hat sie zwei Teile oder ist sie ein Ganzes?
    labels:
      split: Zwei Teile
      uniform: Ein Ganzes
  form:
    instruction: In den bewegten Punkten erscheint eine Form. Ist es ein Plus oder ein Minus?
    control_instruction: Manchmal stehen die Punkte still und bilden die Form. Ist es ein Plus oder ein Minus?
    labels:
      plus: Plus
      minus: Minus
  radial:
    instruction: Strömen die Punkte von der Mitte nach außen oder nach innen zur Mitte?
    control_instruction: Manchmal stehen die Punkte still und bilden Pfeile. Zeigen sie nach außen oder nach innen?
    labels:
      expanding: Nach außen
      contracting: Nach innen

spoken:
  opening: Sie sehen gleich für einen Moment Punkte, links oder rechts von einem Kreuz. Schauen Sie weiter auf das Kreuz, auch wenn die Punkte erscheinen.
  keys: Drücken Sie dann die Taste, die zeigt, was die Punkte getan haben.
  touch: Tippen Sie dann auf das Bild, das zeigt, was die Punkte getan haben.
  card: Deuten Sie dann auf dieser Karte auf das Bild, das zeigt, was die Punkte getan haben.
  difficulty: Es wird immer schwieriger, bis Sie raten müssen. Alle machen dabei Fehler. Wenn Sie gar keine Punkte gesehen haben, sagen Sie es mir.
  difficulty_with_aphasia: Es wird immer schwieriger, bis Sie raten müssen. Alle machen dabei Fehler. Wenn Sie gar keine Punkte gesehen haben, zeigen Sie auf den durchgestrichenen Kreis.
  no_hurry: Es eilt nicht, und wir können jederzeit aufhören.

family:
  title: Ihr Test zum Sehen von Bewegung
  patient: Patient/in
  date: Datum
  about: Dieser Test hat untersucht, wie gut Sie Bewegung links und rechts von sich sehen.
  conclusions:
    left_worse: In diesem Test war Bewegung für Sie links schwerer zu sehen als rechts.
    right_worse: In diesem Test war Bewegung für Sie rechts schwerer zu sehen als links.
    both_raised: In diesem Test war Bewegung für Sie auf beiden Seiten schwer zu sehen.
    fields_alike: Dieser Test hat keinen großen Unterschied zwischen links und rechts gefunden. Einen kleinen Unterschied kann er übersehen.
    alike_so_far: Bisher hat dieser Test keinen großen Unterschied zwischen links und rechts gefunden. Für einige Teile des Tests gibt es noch kein Ergebnis.
    undecided: Die bisherigen Antworten reichen für ein Ergebnis nicht aus. Weiteres Testen kann vielleicht eines liefern.
    not_testable: Diesmal konnte der Test nicht messen, wie gut Sie Bewegung sehen.
  causes:
    left_not_seen: Die Punkte auf Ihrer linken Seite haben Sie anscheinend nicht gesehen.
    right_not_seen: Die Punkte auf Ihrer rechten Seite haben Sie anscheinend nicht gesehen.
    left_partly_seen: In einem Teil Ihrer linken Seite haben Sie die Punkte anscheinend nicht gesehen.
    right_partly_seen: In einem Teil Ihrer rechten Seite haben Sie die Punkte anscheinend nicht gesehen.
    neither_seen: Sie haben die Punkte anscheinend auf keiner Seite gesehen.
    not_understood: Wir konnten nicht sicher sein, dass die Aufgabe für Sie klar war.
    unreliable: Die Antworten haben zu stark geschwankt. Das kann bei Müdigkeit vorkommen.
  other_side:
    impaired: Auf der anderen Seite war Bewegung für Sie schwer zu sehen.
    cleared: Auf der anderen Seite zeigten die Teile des Tests, die ein Ergebnis lieferten, kein großes Problem.
  unnoticed:
    left: Die Punkte auf Ihrer linken Seite haben Sie anscheinend oft nicht bemerkt.
    right: Die Punkte auf Ihrer rechten Seite haben Sie anscheinend oft nicht bemerkt.
  changes:
    left_improved: Seit Ihrem letzten Test ist Bewegung für Sie links leichter zu sehen.
    right_improved: Seit Ihrem letzten Test ist Bewegung für Sie rechts leichter zu sehen.
    both_improved: Seit Ihrem letzten Test ist Bewegung für Sie auf beiden Seiten leichter zu sehen.
    left_worsened: Seit Ihrem letzten Test ist Bewegung für Sie links schwerer zu sehen.
    right_worsened: Seit Ihrem letzten Test ist Bewegung für Sie rechts schwerer zu sehen.
    both_worsened: Seit Ihrem letzten Test ist Bewegung für Sie auf beiden Seiten schwerer zu sehen.
    steady: Seit Ihrem letzten Test gab es keine große Veränderung. Eine kleine kann übersehen werden.
    cannot_say: Dieser Test kann nicht sagen, ob sich seit dem letzten etwas verändert hat.
  doubtful: Dieses Ergebnis ist weniger sicher als sonst. Der Test muss vielleicht wiederholt werden.
  sides:
    left: Ihre linke Seite
    right: Ihre rechte Seite
    caption: Gemeint sind die beiden Seiten dessen, was Sie beim Blick geradeaus sehen. Es sind nicht Ihre beiden Augen.
  states:
    easier: Leichter zu sehen
    alike: Etwa gleich
    harder: Schwerer zu sehen
    not_seen: Nicht gesehen
    partly_seen: Zum Teil nicht gesehen
    often_missed: Oft nicht bemerkt
    seen: Gesehen
    not_known: Nicht bekannt
  cannot_decide: Dieser Test ist keine Diagnose. Er kann nicht entscheiden, ob Sie Auto fahren können.
  ask: Fragen Sie Ihr ärztliches oder therapeutisches Team, was dieses Ergebnis für Sie bedeutet.
  contact: Ihre Klinik
  simulated: Simulierte Sitzung. Dies ist nicht das Ergebnis eines echten Patienten.
  translation_note: Diese Seite wurde von einem KI-Modell übersetzt. Die Übersetzung ist nicht validiert.
