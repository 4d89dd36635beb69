$schema: https://json-schema.org/draft/2020-12/schema
description: The workflow's settings. config.yaml explains each, and supplies all that another file leaves out.

x-shared: # anchors for use below
  - &items { type: integer, minimum: 3, maximum: 5000 }
  - &trials { type: integer, minimum: 2, maximum: 1000000000 }
  - &count { type: integer, minimum: 1, maximum: 1000000000000 }
  - &positive { type: number, minimum: 1.0e-6, maximum: 1.0e+6 }
  - &shape { type: number, minimum: 0.5, maximum: 1.0e+6 }
  - &bcrb_shape { type: number, exclusiveMinimum: 2, maximum: 1.0e+6 }
  - &list { type: array, minItems: 1, uniqueItems: true }
  - &section { type: object, additionalProperties: false }
  - &budgets { <<: *list, items: *count }
  - &sizes { <<: *list, items: *items }
  - &exponents { <<: *list, items: { type: number, minimum: 0, maximum: 1000 } }
  - &split { trials: *trials, trials_per_job: *count }
  - &by_graph { sizes: *sizes, shape: *bcrb_shape, budgets: *budgets, <<: *split }
  - &hosted
    items: *items
    home_share: { type: number, minimum: 0, maximum: 1 }
    thetas: { <<: *list, items: *positive }
    budgets: *budgets
  - &tournament
    matches: { type: integer, minimum: 4, maximum: 100000 }
    every: *count

type: object
additionalProperties: false
properties:
  name: { type: string, pattern: "^[A-Za-z0-9_-]+$" }
  seed: { type: integer, minimum: 0, maximum: 1000000000000000 }
  fig1: { <<: *section, properties: { items: *items, shape: *bcrb_shape, budgets: *budgets, <<: *split } }
  fig2: { <<: *section, properties: { <<: *by_graph, shape: *shape } }
  fig3: { <<: *section, properties: *by_graph }
  fig4:
    <<: *section
    properties:
      <<: *split
      shape: *bcrb_shape
      rate: *positive
      sizes: *sizes
      budget: *count
      multiples: { <<: *list, items: { type: number, minimum: 0.05 } }
  fig5: { <<: *section, properties: { <<: *hosted, shape: *shape } }
  figS1: { <<: *section, properties: { <<: *hosted, shape: *bcrb_shape } }
  verify:
    <<: *section
    properties:
      digits: { type: integer, minimum: 15, maximum: 50 }
      shape_pairs:
        <<: *list
        items: { type: array, minItems: 2, maxItems: 2, items: { type: number, minimum: 2.01, maximum: 1000 } }
      shapes: { <<: *list, items: { type: number, minimum: 0.1, maximum: 1000 } }
      thetas: { <<: *list, items: *positive }
      largest_tree: { type: integer, minimum: 4, maximum: 9 }
      largest_budget: { type: integer, minimum: 1, maximum: 8 }
  paper_b:
    <<: *section
    properties:
      <<: *tournament
      prior_sd: { type: number, minimum: 0.01, maximum: 10 }
      noise_sd: { type: number, minimum: 0.01, maximum: 10 }
      players: { type: integer, minimum: 2, maximum: 100 }
  tuning:
    <<: *section
    properties: { epsilons: { <<: *list, items: *positive }, alphas: *exponents, betas: *exponents, <<: *split }
  mi: { <<: *section, properties: { samples: { type: integer, minimum: 10, maximum: 20000 }, <<: *split } }
  risk:
    <<: *section
    properties:
      <<: *by_graph
      home: { <<: *section, properties: { items: *items, shape: *shape, theta: *positive } }
  beyond_trees:
    <<: *section
    properties:
      largest: { type: integer, minimum: 4, maximum: 14 }
      shapes: { <<: *list, items: *bcrb_shape }
      games_per_edge: *count
  beyond_planar:
    <<: *section
    properties: { items: *items, shape: *bcrb_shape, edges: *budgets, budget: *count, <<: *split }
  beyond_rate:
    <<: *section
    properties:
      items: *items
      shape: *shape
      powers: { <<: *list, items: { type: number, minimum: 1, maximum: 20 } }
      budgets: *budgets
  beyond_scheduling:
    type: object
    propertyNames: &name { pattern: "^[A-Za-z0-9][A-Za-z0-9_-]*$" }
    additionalProperties:
      <<: *section
      required: [players, matches, every, trials, trials_per_job]
      properties: { <<: [*tournament, *split], players: { type: integer, minimum: 2, maximum: 500 } }
  claims:
    <<: *section
    properties:
      confidence: { type: number, minimum: 0.5, exclusiveMaximum: 1 }
      least_trials: *trials
      margin: { type: number, exclusiveMinimum: 1 }
  data:
    type: object
    propertyNames: *name
    additionalProperties:
      <<: *section
      required: [path]
      properties:
        path: { type: string, minLength: 1 }
        note: { type: string }
        read: { type: object }
        ties: { enum: [model, half, drop] }
        model: { enum: [bradley-terry, thurstone] }
        shape: *positive
        goal: { enum: [skills, ranking, best] }
        batch: { type: integer, minimum: 1, maximum: 10000 }
        budget: *count
