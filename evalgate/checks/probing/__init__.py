"""Makes mutants of a passing answer, with which `evalgate probe` tests the rules, as in mutation testing.

Most mutants have one planted defect, which the rules should catch. Some have a harmless change, and should still pass.
"""
