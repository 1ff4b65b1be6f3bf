# Chinese. Model-translated and not validated. en.yaml explains each key.
format: 2
name: 简体中文
english_name: Chinese
direction: ltr
fonts: [Microsoft YaHei, PingFang SC, Noto Sans CJK SC, WenQuanYi Micro Hei]
provenance: Model-translated, and not validated by a translator or with patients.

screen:
  fixate: 请一直看着十字。
  guess: 如果不确定，就猜一个。不用着急。
  practice: 我们先练习一下。
  practice_at_side: 现在小点会出现在旁边。
  correct: 正确
  wrong: 不是这个
  saw_nothing: 我什么也没看到
  too_soon: 刚才太早了。请现在回答。
  rest: 请让眼睛休息一下。
  progress: 已完成
  done: 测试结束了。谢谢您。

tasks:
  direction:
    instruction: 小点向上移动。它们偏向竖线的左边还是右边？
    control_instruction: 有时小点不动，组成一个箭头。箭头偏向哪一边？
    labels:
      left: 左
      right: 右
  speed:
    instruction: 您会看到两次小点。是第一次快，还是第二次快？
    control_instruction: 有时小点不动。图形出现在第一次还是第二次？
    labels:
      first: 第一次
      second: 第二次
  coherence:
    instruction: 有些小点朝同一个方向移动。是向上、向下、向左还是向右？
    control_instruction: 有时小点不动，组成一个箭头。箭头指向哪个方向？
    labels:
      up: 上
      down: 下
      left: 左
      right: 右
  discontinuity:
    instruction: 小点是分成两部分，一部分向上、一部分向下，还是整体一起移动？
    control_instruction: 有时小点不动，组成一个图形。它是两部分，还是一个整体？
    labels:
      split: 两部分
      uniform: 一个整体
  form:
    instruction: 移动的小点中会出现一个图形。是加号还是减号？
    control_instruction: 有时小点不动，组成这个图形。是加号还是减号？
    labels:
      plus: 加号
      minus: 减号
  radial:
    instruction: 小点是从中间向外移动，还是向中间移动？
    control_instruction: 有时小点不动，组成几个箭头。箭头是向外还是向内？
    labels:
      expanding: 向外
      contracting: 向内

spoken:
  opening: 十字的左边或右边会短暂出现一些小点。即使小点出现了，也请一直看着十字。
  keys: 然后，请按下与小点的移动相符的按键。
  touch: 然后，请点一下与小点的移动相符的图片。
  card: 然后，请在这张卡片上指出与小点的移动相符的图片。
  difficulty: 题目会越来越难，直到您只能猜。每个人都会答错一些。如果您完全没有看到小点，请告诉我。
  difficulty_with_aphasia: 题目会越来越难，直到您只能猜。每个人都会答错一些。如果您完全没有看到小点，请指一下画了斜线的圆圈。
  no_hurry: 不用着急，您随时可以要求停下来。

family:
  title: 您的运动视觉测试
  patient: 患者
  date: 日期
  about: 这项测试检查了您看左侧和右侧物体移动的能力。
  conclusions:
    left_worse: 在这次测试中，您看清左侧的移动比看清右侧的更困难。
    right_worse: 在这次测试中，您看清右侧的移动比看清左侧的更困难。
    both_raised: 在这次测试中，您看清两侧的移动都有困难。
    fields_alike: 这次测试没有发现您的左侧和右侧有很大差别。较小的差别可能测不出来。
    alike_so_far: 到目前为止，这次测试没有发现您的左侧和右侧有很大差别。测试的某些部分还没有结果。
    undecided: 目前的回答还不足以得出结果。继续测试也许能得出结果。
    not_testable: 这一次，测试未能测出您看物体移动的能力。
  causes:
    left_not_seen: 您似乎没有看到左侧的小点。
    right_not_seen: 您似乎没有看到右侧的小点。
    left_partly_seen: 您似乎没有看到左侧部分区域的小点。
    right_partly_seen: 您似乎没有看到右侧部分区域的小点。
    neither_seen: 您似乎两侧的小点都没有看到。
    not_understood: 我们不能确定您是否清楚测试的要求。
    unreliable: 回答的变化太大。人在疲劳时可能会这样。
  other_side:
    impaired: 在另一侧，您看清移动有困难。
    cleared: 在另一侧，已得出结果的那部分测试没有发现大的问题。
  unnoticed:
    left: 您似乎经常没有注意到左侧的小点。
    right: 您似乎经常没有注意到右侧的小点。
  changes:
    left_improved: 与上次测试相比，您看清左侧的移动更容易了。
    right_improved: 与上次测试相比，您看清右侧的移动更容易了。
    both_improved: 与上次测试相比，您看清两侧的移动更容易了。
    left_worsened: 与上次测试相比，您看清左侧的移动更困难了。
    right_worsened: 与上次测试相比，您看清右侧的移动更困难了。
    both_worsened: 与上次测试相比，您看清两侧的移动更困难了。
    steady: 与上次测试相比，没有大的变化。较小的变化可能测不出来。
    cannot_say: 这次测试无法判断与上次相比是否有变化。
  doubtful: 这个结果不如通常那样确定。可能需要再测一次。
  sides:
    left: 您的左侧
    right: 您的右侧
    caption: 这是您直视前方时视野的左右两侧，不是指左眼和右眼。
  states:
    easier: 较易看清
    alike: 两侧差不多
    harder: 较难看清
    not_seen: 没有看到
    partly_seen: 部分没有看到
    often_missed: 经常没注意到
    seen: 能看到
    not_known: 尚不清楚
  cannot_decide: 这项测试不是诊断，也不能决定您是否可以开车。
  ask: 请向您的医生或治疗师了解这个结果对您意味着什么。
  contact: 您就诊的机构
  simulated: 模拟测试。这不是真实患者的结果。
  translation_note: 本页由人工智能模型翻译，译文未经验证。
