"""The analytic statements of Alsan et al., each with the rows of the verification table that decide it.

A row belongs to a statement if its identity starts with one of the given texts, which " | " separates.
"""

from typing import NamedTuple


class Statement(NamedTuple):
    id: str
    claim: str
    tested: str  # rows in which the paper asserts left = right, or left ≤ right
    support: str = ""  # rows that must pass first: our own form, or the route that does the judging
    if_false: str = "refuted"  # "misprint" where the support shows that a local repair is right
    tight: str = ""  # rows in which left = right, or left ≤ right, would mean that nothing is given away


def _printed(name: str, claim: str, tested: str, support: str = "") -> Statement:
    """A formula, to be called a misprint if it fails where its repair passes."""
    return Statement(name, claim, tested, support, "misprint" if support else "refuted")


def _numbered(number: str, what: str, repair: str = "") -> Statement:
    """A formula whose rows start with its number."""
    name = "eq-" + number.lower().replace("s-", "s")
    return _printed(name, f"({number}) {what}", f"({number}) as printed", repair and f"({number}) {repair}")


_BIM, _HIM = "BIM: (24), (25) with the true T3", "HIM: (46) to (50) corrected"
_F, _WINS, _SCALE = "f: closed form =", "E[Ω]: enumeration", "Scaling: Theorem 2 at b=1, over"
_SHIFTED = "Lemma 5: (S-52) as printed = quadrature of (44) with ti + 1"

# fmt: off
STATEMENTS = [
    # Sections II and III
    Statement("theorem-1", "Theorem 1's constant: (14) is met exactly by the density of greatest entropy",
              "Theorem 1: (14) as printed", "Unit ball: closed form"),
    Statement("proposition-1", "Proposition 1: (I − h)/k is at most E_BTL, for unequal priors too",
              "Proposition 1: exact", f"{_WINS} | Proposition 3: closed form"),
    *(
        Statement(f"corollary-1-{norm}", f"Corollary 1: {number} is Jensen's bound on Theorem 2",
                  f"Corollary 1: {number} as printed ≤", f"Corollary 1: {number} with a + n/k",
                  tight=f"Corollary 1: {number} as printed ≠")
        for norm, number in [("l1", "(20)"), ("l2", "(21)")]
    ),
    _printed("theorem-3", "Theorem 3: (24) to (28) give the Bayesian information matrix",
             "BIM: (24) to (28) as printed | BCRB: Theorem 3 as printed", _BIM),
    _printed("t1", "(26) is T1, for shapes above 2", "T1: (26) as printed", "T1: closed form"),
    Statement("t1-any-shape", "(26) is T1 for every shape: Theorem 3 states no restriction",
              "T1: E[(1 + Λ)^−2]", "T1: closed form"),
    _printed("t2", "(27) is T2", "T2: (27) as printed", "T2: closed form"),
    _printed("t3", "(28) is T3", "T3: (28) as printed", "T3: (28) negated | T3: closed form"),
    Statement("scaling-squared", "For squared error, both bounds scale as 1/b²",
              f"{_SCALE} b² = | Scaling: BCRB", _BIM),
    Statement("scaling-any-power", "Theorem 2 scales as 1/b², for every power r", f"{_SCALE} b²",
              f"{_SCALE} b^r"),
    Statement("limits-in-b", "Both bounds tend to ∞ as b → 0 and to 0 as b → ∞, as negative powers of b do",
              f"{_SCALE} b^r | Scaling: BCRB", _BIM),
    Statement("prior-variance", "The BCRB is a function of the prior's variance a/b²", "Equal a/b²", _BIM),
    # Section IV
    Statement("corollary-2", "Corollary 2: water-filling (30) achieves the least bound of any schedule",
              "Corollary 2: Π(a + n) of the best schedule", "Corollary 2: Π(a + n) of the realisable design",
              tight="Corollary 2: Π(a + n) of (30)"),
    Statement("corollary-3", "Corollary 3: among trees, a chain has the least bound and a star the greatest",
              "Corollary 3: Π(a + n)"),
    # Section V
    _printed("eq-35", "(35) is a skill's posterior under home advantage", "(35) as printed"),
    Statement("proposition-2", "Proposition 2: (I − h)/k is at most E_HA", "Proposition 2: exact", _WINS),
    Statement("eq-39", "(39) holds for any priors, which Theorem 4 allows", "(39), ", "(39): second side"),
    Statement("corollary-4-identical", "Corollary 4, for identical priors: even venues give E_HA = E_BTL",
              "Corollary 4, identical priors", _F),
    Statement("corollary-4", "Corollary 4, for any priors: even venues give E_HA = E_BTL",
              "Corollary 4, unequal priors", "Corollary 4, identical priors"),
    _printed("eq-40", "(40) is f(a, θ)", "f: (40) as printed", _F),
    _printed("eq-41", "(41) is f(2, θ)", "f: (41) as printed", _F),
    Statement("f-free-of-b", "f does not depend on b", "f: closed form, free of b", _F),
    _printed("f-limits", "As θ → ∞, f tends to ½, and to 1", "f as θ→∞", "f as θ→1"),
    Statement("f-values", "f(10) ≈ 0.87 and f(100) ≈ 0.98", "f: the printed value", _F),
    Statement("f-increasing", "f increases with θ", "f increases", "f': derivative"),
    Statement("f-concave", "f is concave in θ", "f is concave", "f'': derivative"),
    _printed("alpha", "(38) reduces to the expressions in α", "(38): the α expressions", _F),
    _printed("eq-43", "(43) is the joint density", "(43): the prior's mass as",
             "(43): the prior's mass with"),
    _printed("eq-44", "(44) defines the μ that (49), (S-52) and (S-53) use",
             "(49) with the μ of (44) | Lemma 5: (S-52) as printed ≠ | Lemma 6: (S-53) with the μ of (44)",
             f"(49) with the μ of (S-52) | {_SHIFTED}"),
    _printed("eq-45", "(45) defines the ν that (47) uses", "(47) with (45) as printed",
             "(47) with a numerator"),
    _printed("eq-47", "(47) is the HIM's diagonal, once (45) has its numerator",
             "(47) with a numerator", _HIM),
    _printed("eq-48", "(48) is the HIM's entry between two items, with the ν that (47) needs",
             "(48) with a numerator", "(48) with ν(0, 0)"),
    _printed("eq-49", "(49) is the HIM's entry for θ", "(49) with the μ of (44)",
             "(49) with the μ of (S-52)"),
    _printed("eq-50", "(50) is the HIM's entry between an item and θ", "(50) with the μ of",
             "(50) with that μ"),
    _printed("theorem-5", "Theorem 5: (44) to (50) give the hybrid information matrix",
             "(47) with (45) as printed | (49) with the μ of (44) | (50) with the μ of (44)", _HIM),
    # Appendices
    Statement("eq-65", "(65): an item expects to win half its games, whatever the priors", "(65), ", _WINS),
    Statement("proposition-3", "Proposition 3: (66) bounds E[log G(M; A, B)]", "Proposition 3: quadrature ≤",
              "Proposition 3: closed form", tight="Proposition 3: (66) without its O term"),
    _printed("eq-79", "(79) and (80) are the log-density's slope", "(79), (80) as printed",
             "(79), (80) minus b"),
    _numbered("81", "is the log-density's curvature in one skill"),
    _numbered("82", "is the log-density's mixed derivative"),
    _numbered("83", "is the BIM's diagonal", "with ai − 1"),
    _printed("t2-integer", "Appendix B's form of T2 for whole shapes",
             "T2: Appendix B as printed", "T2: Appendix B over"),
    _printed("t3-integer", "Appendix B's form of T3 for whole shapes",
             "T3: Appendix B as printed", "T3: closed form"),
    _numbered("87", "is the sum that the bound depends on", "with n for 2n"),
    _numbered("88", "is that sum's slope in one item's games", "corrected"),
    _printed("appendix-c", "Appendix C: moving an edge off the chain raises that sum",
             "Appendix C: S of the chain", "Corollary 3: Π(a + n) of the best chain"),
    # Supplement
    _printed("lemma-1", "Lemma 1: the wins are binomial", "Lemma 1: (S-1) as printed"),
    _printed("lemma-2", "Lemma 2: (S-6) with (S-10) is the joint density", "Lemma 2: (S-10)",
             "Lemma 2: (S-6)"),
    _printed("lemma-3", "Lemma 3: given the wins and Z, the skills are independent and Gamma",
             "Lemma 3: (S-16)"),
    Statement("lemma-4", "Lemma 4: E[1/(a + Ω)] goes to 0, as it does below a multiple of 1/n",
              "Lemma 4: E[1/(a + Ω)]", "Lemma 4: (S-22)"),
    Statement("eq-s26", "The step from (S-25) to (S-26) holds for any prior on Θ",
              "(S-25) as printed", "Proposition 3: closed form"),
    _numbered("S-36", "is the log-density's slope under home advantage"),
    _numbered("S-37", "is its curvature in one skill", "with (θλj + λi)² last"),
    _printed("eq-s39", "(S-39) is the HIM's diagonal", "(S-39) as printed", "(47) with a numerator"),
    _numbered("S-40", "is the mixed derivative in two skills"),
    _numbered("S-42", "is the curvature in θ"),
    _numbered("S-45", "is the mixed derivative in a skill and θ"),
    _printed("eq-s41-s44-s46", "(S-41), (S-44) and (S-46), read as expectations, are entries of the HIM",
             "(48) with ν(0, 0) | (49) with the μ of (S-52) | (50) with that μ", _HIM),
    Statement("him-without-advantage", "At θ = 1 and with even venues, the HIM gives the BIM and the BCRB",
              "HIM at θ=1, even venues", _HIM),
    _printed("lemma-5", "Lemma 5: (S-48) is E[Λi/(θΛi + Λj)]",
             "Lemma 5: (S-48) as printed | Lemma 5: (S-48) without", "Lemma 5: (S-48) corrected"),
    _numbered("S-50", "is the tabulated integral"),
    _printed("eq-s51", "(S-51) holds for a above b", "(S-51) for a above b", "(S-51) for b above a"),
    Statement("eq-s52", "(S-52) extends Lemma 5 to all real powers",
              "Lemma 5: (S-52) at a fractional power", _SHIFTED),
    _printed("lemma-6", "Lemma 6: (S-53) is ν(ti, tj, θ)", "Lemma 6: (S-53) with the μ of",
             "Lemma 6: (S-53) corrected"),
]
# fmt: on
