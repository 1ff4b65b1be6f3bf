"""Ordering a battery's tests by Algorithm 1 of Rana, Caldwell and Vaina (2011).

`search` is the algorithm, and `analysis` repeats it to judge its result. `scorers` chooses how
linear discriminant analysis (LDA) is cross-validated:

closed_form     for a complete table. It scores every candidate test in one pass.
refit           for the folds that the closed form cannot settle: near ties, and collinear tests.
                It follows scikit-learn's solver, in batches that are about ten times as fast.
available_case  for a table with gaps, which scikit-learn cannot fit. Its memory grows with the
                square of the number of tests, so it does not replace the closed form.
"""
