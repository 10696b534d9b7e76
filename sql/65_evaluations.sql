{% call view(
    "evaluations", "Stored runs of `lexstore evaluate ratings`: a row for each data set, measure and model.",
    model="The name that the run was saved under.",
    dataset="The file of ratings.",
    measure="The measure. A distance is negated, so that a higher correlation is always better.",
    models="The models that it used, each as name@version.",
    pairs="How many pairs the file has.",
    covered="How many of them have a score.",
    unknown="What became of the others: skip, or lowest to rank them last.",
    spearman="The rank correlation of scores and ratings.",
    spearman_low="The start of its 95% bootstrap interval.",
    spearman_high="The end of that interval.",
    pearson="The linear correlation. NULL where a score is infinite.",
    pearson_low="The start of its 95% bootstrap interval.",
    pearson_high="The end of that interval.",
    common="How many pairs every measure of the run has a score for.",
    spearman_common="The rank correlation on those pairs.",
    ratings="The rating of each covered pair.",
    scores="The score of each covered pair."
) %}
SELECT model.name AS model, dataset, measure, models, pairs, covered, unknown, spearman, spearman_low,
       spearman_high, pearson, pearson_low, pearson_high, common, spearman_common, ratings, scores
FROM lex_evaluation.result JOIN lex_catalog.model ON model.id = model_id
{% endcall %}
