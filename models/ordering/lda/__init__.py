"""Cross-validated linear discriminant analysis (LDA), for many fits in the same arrays.

An analysis needs millions of fits, and scikit-learn takes a millisecond for each. The three methods
here all start from `class_means`. They differ in how they invert the covariance, and none can do
another's job:

closed_form     scores every candidate test in one pass, by updating one inverse for each step. So
                it needs a complete table, and a covariance that has an inverse.
refit           takes the folds that the closed form cannot settle: near ties, collinear tests, and
                more tests than patients. To equal scikit-learn there, it must drop the same small
                eigenvalues, and so decompose each fit's covariance. That is too slow for every
                fold, and a wide table has too many such folds to leave them to scikit-learn.
available_case  takes gaps, which scikit-learn cannot fit. Each held-out row has other tests, and
                so needs an inverse of its own. On a large table that takes longer than the closed
                form, and several times its memory. Nor can it tell where scikit-learn differs.
"""
