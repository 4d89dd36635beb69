# For the report and the gallery. `says` is the paper's account, in our words; `claims` starts the ids of the
# verdicts that say what we find.
fig1:
  title: "Paper A, Figure 1: EM and the two bounds"
  says: The bounds differ negligibly, and EM's error approaches them as the sample grows.
  shows: >-
    The paper does not say whether EM's estimate, which sums to one, is compared with the true skills or with
    the true shares, so both are drawn.
  claims: [A-fig1-]
fig2:
  title: "Paper A, Figure 2: Theorem 2 by graph"
  says: Regular graphs minimise the bound; among trees the chain is lowest and the star highest.
  shows: The panels on the right, which are ours, divide each curve by the complete graph's.
  claims: [A-fig2-]
fig3:
  title: "Paper A, Figure 3: the BCRB by graph"
  says: For large budgets the order is complete, chain, random tree, star.
  shows: The panels on the right, which are ours, divide each curve by the complete graph's.
  claims: [A-fig3-]
fig4:
  title: "Paper A, Figure 4: Erdős-Rényi graphs"
  says: The BCRB has a phase transition where the graph becomes connected; the other bound only decreases.
  shows: Each point is a mean over random graphs with the same budget.
  claims: [A-fig4-]
fig5:
  title: "Paper A, Figure 5: home advantage in Theorem 4"
  says: When one side always hosts, the bound depends on the advantage θ.
  shows: The panel on the right, which is ours, divides each curve by the first.
  claims: [A-fig5-]
figS1:
  title: "Paper A, supplement: the hybrid Cramér-Rao bound"
  says: The figure illustrates the bound under home advantage.
  shows: The matrix is our corrected one. Its trace is nearly all θ, so the two parts are also drawn apart.
  claims: [A-figS1-]
mi_fig1:
  title: "Paper B, Figure 1: error of the skills"
  says: Random scheduling is clearly worst; the heuristic and mutual information are very close, and trade places.
  shows: The heuristic is tuned for this measure, on other seeds.
  claims: [B-fig1-]
mi_fig2:
  title: "Paper B, Figure 2: error of the winning probabilities"
  says: Mutual information is best, with the heuristic close but distinguishably worse.
  shows: The divergence is as printed, so half the mean binary one.
  claims: [B-fig2-]
mi_fig3:
  title: "Paper B, Figure 3: inversions"
  says: Information about the rank order gives the fewest inversions.
  shows: Samples are binned by the gap between the two candidates' ranks.
  claims: [B-fig3-]
mi_fig4:
  title: "Paper B, Figure 4: naming the best player"
  says: Information about the best player beats even information about the skills.
  shows: Tied estimates count as a coin toss.
  claims: [B-fig4-]
mi_fig5:
  title: "Paper B, Figure 5: distance of the best player from the top"
  says: The order is as in Figure 4, and the ratios of the errors stay constant.
  shows: The axis is logarithmic, so a constant ratio is a constant gap.
  claims: [B-fig5-]
beyond_risk:
  title: The true Bayes risk
  says: Paper A reads its Figure 1 as showing that the bounds grow tight.
  shows: >-
    The mean posterior variance on the complete graph, with the floor that no data lower, and every bound.
    The third panel has the design of Figure 5, with θ known.
  claims: [A-risk-]
beyond_topology:
  title: The true risk by graph
  says: Paper A advises any regular graph, and among trees a chain rather than a star.
  shows: The true risk (left), beside what van Trees (middle) and the paper's bounds (right) predict.
  claims: [A-topology-]
beyond_trees:
  title: Conjecture (31) over all trees
  says: Paper A conjectures that every tree's BCRB lies between the chain's and the star's.
  shows: Each point is one tree with equal edge weights. A point above 1 is a counterexample.
  claims: [A-trees-]
beyond_planar:
  title: Planar against non-planar graphs
  says: Paper A asks whether planar graphs do better at the same number of edges.
  shows: Each planar graph is paired with a non-planar rewiring in which every item keeps its degree.
  claims: [A-planar]
beyond_rate:
  title: The rate of Theorem 2
  says: The bound for the r-th power of the r-norm decays as n^(−r/2).
  shows: The bound on the complete graph.
  claims: [A-rate]
beyond_sampling:
  title: The health of importance sampling
  says: Paper B finds its iterated proposal closely matched to the posterior.
  shows: The effective share of the samples, and how often the weights collapsed and the proposal was restarted.
  claims: [B-sampling-]
beyond_scheduling:
  title: Comparisons saved by scheduling
  shows: >-
    How many comparisons each scheduler needs to be as accurate as random pairing is after a given number.
    Lower is better.
  claims: []
beyond_accuracy:
  title: The accuracy of rb.Scheduler
  shows: The curves behind the previous figure. All four schedulers share one Gaussian posterior.
  claims: []
