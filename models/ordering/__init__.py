"""Ordering a battery of tests: Algorithm 1 of Rana, Caldwell and Vaina (2011), and its checks."""
