"""Results put into sentences: findings, cautions and the methods paragraph."""
