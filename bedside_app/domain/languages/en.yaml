# Everything that Bedside says to a patient. docs/languages.md tells how to add a language.
# Translate what follows each colon, and save the file as UTF-8. Put a sentence in double
# quotes if it holds a colon or a #. "Left" and "right" always mean the patient's own.
format: 2
name: English            # as its speakers write it
english_name: English
direction: ltr           # ltr for left to right, or rtl
fonts: []                # font families to prefer, in order; the system's fonts fill any gaps
# For the examiner, in English: who wrote these words, and how they were checked.
provenance: Model-written, and not validated with patients.

# The patient's window.
screen:
  fixate: Keep your eyes on the cross.
  guess: If you are not sure, guess. Take your time.
  practice: First, some practice.
  practice_at_side: Now the dots come at the side.
  correct: Correct
  wrong: Not that one
  saw_nothing: I saw nothing
  too_soon: That was too soon. Answer now.
  rest: Rest your eyes.
  progress: Done so far
  done: That is all. Thank you.

# Each task's question, in the window and on its card. Keep the labels to a word or two.
tasks:
  direction:
    instruction: The dots move up. Do they lean to the left or to the right of the line?
    control_instruction: Sometimes the dots stand still and make an arrow. Which way does it lean?
    labels: {left: Left, right: Right}
  speed:
    instruction: You see the dots twice. Were they faster the first time or the second time?
    control_instruction: Sometimes the dots stand still. Was there a shape the first or the second time?
    labels: {first: First, second: Second}
  coherence:
    instruction: Some of the dots drift together. Do they go up, down, left or right?
    control_instruction: Sometimes the dots stand still and make an arrow. Which way does it point?
    labels: {up: Up, down: Down, left: Left, right: Right}
  discontinuity:
    instruction: Do the dots move as two parts, one up and one down, or as one whole?
    control_instruction: Sometimes the dots stand still and make a shape. Is it in two parts or whole?
    labels: {split: Two parts, uniform: One whole}
  form:
    instruction: A shape shows in the moving dots. Is it a plus or a minus?
    control_instruction: Sometimes the dots stand still and make the shape. Is it a plus or a minus?
    labels: {plus: Plus, minus: Minus}
  radial:
    instruction: Do the dots flow outward from the middle, or inward to the middle?
    control_instruction: Sometimes the dots stand still and make arrows. Do they point out or in?
    labels: {expanding: Outward, contracting: Inward}

# What the examiner says before the first task. One of keys, touch and card is used.
# A patient with aphasia hears `difficulty_with_aphasia`, which asks for no speech.
spoken:
  opening: You will see dots for a moment, to the left or the right of a cross. Keep looking at the cross, even when the dots come.
  keys: Then press the key that shows what the dots did.
  touch: Then touch the picture that shows what the dots did.
  card: Then point at the picture on this card that shows what the dots did.
  difficulty: It gets harder until you have to guess. Everyone gets some wrong. If you saw no dots at all, tell me.
  difficulty_with_aphasia: It gets harder until you have to guess. Everyone gets some wrong. If you saw no dots at all, point at the crossed-out circle.
  no_hurry: There is no hurry, and we can stop whenever you like.

# The report's large-print page for the patient and family.
family:
  title: Your test of seeing movement
  patient: Patient
  date: Date
  about: This test looked at how well you see movement to your left and to your right.
  conclusions:
    left_worse: In this test, movement was harder for you to see on your left than on your right.
    right_worse: In this test, movement was harder for you to see on your right than on your left.
    both_raised: In this test, movement was hard for you to see on both sides.
    fields_alike: This test found no large difference between your left and your right. It can miss a small one.
    alike_so_far: So far, this test has found no large difference between your left and your right. Some parts of the test have no result yet.
    undecided: The answers so far are not enough to give a result. More testing may give one.
    not_testable: This time, the test could not measure how well you see movement.
  # Why it could not. One of these follows `not_testable`, or replaces it if one side was seen.
  causes:
    left_not_seen: You did not seem to see the dots on your left.
    right_not_seen: You did not seem to see the dots on your right.
    left_partly_seen: You did not seem to see the dots in part of your left side.
    right_partly_seen: You did not seem to see the dots in part of your right side.
    neither_seen: You did not seem to see the dots on either side.
    not_understood: We could not be sure that the task was clear to you.
    unreliable: The answers varied too much. That can happen when someone is tired.
  # Beside a side that was not seen.
  other_side:
    impaired: On the other side, movement was hard for you to see.
    cleared: On the other side, the parts of the test that gave a result found no large problem.
  # The dots can be seen on this side, but many went unnoticed.
  unnoticed:
    left: You often did not seem to notice the dots on your left.
    right: You often did not seem to notice the dots on your right.
  changes:
    left_improved: Since your last test, seeing movement has become easier on your left.
    right_improved: Since your last test, seeing movement has become easier on your right.
    both_improved: Since your last test, seeing movement has become easier on both sides.
    left_worsened: Since your last test, seeing movement has become harder on your left.
    right_worsened: Since your last test, seeing movement has become harder on your right.
    both_worsened: Since your last test, seeing movement has become harder on both sides.
    steady: Since your last test, there has been no large change. A small one can be missed.
    cannot_say: This test cannot tell whether anything has changed since your last one.
  doubtful: This result is less certain than usual. The test may need to be done again.
  # The picture of the two sides.
  sides:
    left: Your left
    right: Your right
    caption: These are the two sides of what you see when you look straight ahead. They are not your two eyes.
  states:
    easier: Easier to see
    alike: About the same
    harder: Harder to see
    not_seen: Not seen
    partly_seen: Partly not seen
    often_missed: Often missed
    seen: Seen
    not_known: Not known
  cannot_decide: This test is not a diagnosis. It cannot decide whether you can drive.
  ask: Ask your doctor or therapist what this result means for you.
  # The clinic's own line on how to reach it follows this.
  contact: Your clinic
  simulated: Simulated session. This is not a real patient’s result.
  # A translation can also give `translation_note`, a line on how it was made and checked.
