"""From a file to respondents: reading, the stance, weights and covariates."""
