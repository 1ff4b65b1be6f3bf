"""Ordering a battery's tests by Algorithm 1 of Rana, Caldwell and Vaina (2011).

`search` is the algorithm, and `analysis` repeats it to judge its result. `scorers` counts each
candidate test's cross-validated errors, by `lda` or by any of scikit-learn's `classifiers`.
"""
