%YAML 1.1
---
version: https://codecheck.org.uk/spec/config/1.0/
# `pip install uv && uv run snakemake all check` makes every file below and compares it with tests/reference.
manifest:
  - file: figures/fig1.pdf
    comment: "Paper A, Figure 1: EM and the two bounds"
  - file: figures/fig2.pdf
    comment: "Paper A, Figure 2: Theorem 2 by graph"
  - file: figures/fig3.pdf
    comment: "Paper A, Figure 3: the BCRB by graph"
  - file: figures/fig4.pdf
    comment: "Paper A, Figure 4: Erdős-Rényi graphs"
  - file: figures/fig5.pdf
    comment: "Paper A, Figure 5: home advantage in Theorem 4"
  - file: figures/figS1.pdf
    comment: "Paper A, supplement: the hybrid Cramér-Rao bound"
  - file: figures/mi_fig1.pdf
    comment: "Paper B, Figure 1: error of the skills"
  - file: figures/mi_fig2.pdf
    comment: "Paper B, Figure 2: error of the winning probabilities"
  - file: figures/mi_fig3.pdf
    comment: "Paper B, Figure 3: inversions"
  - file: figures/mi_fig4.pdf
    comment: "Paper B, Figure 4: naming the best player"
  - file: figures/mi_fig5.pdf
    comment: "Paper B, Figure 5: distance of the best player from the top"
  - file: figures/beyond_risk.pdf
    comment: "The true Bayes risk"
  - file: figures/beyond_topology.pdf
    comment: "The true risk by graph"
  - file: figures/beyond_trees.pdf
    comment: "Conjecture (31) over all trees"
  - file: figures/beyond_planar.pdf
    comment: "Planar against non-planar graphs"
  - file: figures/beyond_rate.pdf
    comment: "The rate of Theorem 2"
  - file: figures/beyond_sampling.pdf
    comment: "The health of importance sampling"
  - file: figures/beyond_scheduling.pdf
    comment: "Comparisons saved by scheduling"
  - file: figures/beyond_accuracy.pdf
    comment: "The accuracy of rb.Scheduler"
  - file: results/verification.csv
    comment: The analytic identities of Paper A
  - file: results/claims.csv
    comment: A verdict on each claim of both papers
  - file: results/report.html
    comment: The report
