"""The bridge to R through rpy2: fitting with R's stm, and reading the models that it saves."""

import logging
import os
from dataclasses import dataclass, replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from shutil import which
from typing import Any

import numpy as np

from precompute.errors import UserError
from precompute.models.documents import Documents
from precompute.models.fit import Fit
from precompute.models.stm.spectral import Start
from precompute.settings import Settings

# Reading a model needs no stm package. The design is often a sparse matrix.
PARTS = """function(model) {
  if (!inherits(model, "STM")) stop("it holds no model of class STM")
  if (length(model$beta$logbeta) > 1) stop("models with content covariates are not supported")
  design <- model$settings$covariates$X
  gamma <- model$mu$gamma
  if (is.null(gamma)) {
    gamma <- t(model$mu$mu)
    design <- matrix(1, nrow(model$eta), 1, dimnames = list(NULL, "(Intercept)"))
  } else if (isS4(design)) loadNamespace("Matrix")
  design <- as.matrix(design)
  list(beta = exp(model$beta$logbeta[[1]]), gamma = as.matrix(gamma), sigma = model$sigma,
       eta = model$eta, design = design, terms = as.character(colnames(design)),
       vocab = enc2utf8(as.character(model$vocab)), counts = model$settings$dim$wcounts$x,
       bound = tail(model$convergence$bound, 1), steps = model$convergence$its,
       converged = isTRUE(model$convergence$converged))
}"""
FIT = """function(document, word, count, design, k, start, steps, tolerance, prior) {
  documents <- lapply(split(seq_along(word), document), function(i) rbind(word[i], count[i]))
  fit <- function(start) suppressWarnings(stm::stm(
    unname(documents), as.character(seq_len(max(word))), k,
    prevalence = if (ncol(design) > 1) design, max.em.its = steps, emtol = tolerance,
    sigma.prior = prior, seed = 1, verbose = FALSE,
    init.type = if (is.null(start)) "Spectral" else "Custom",
    control = if (is.null(start)) list() else list(custom.beta = list(log(start)))))
  # stm's first step fails where it meets a saddle. Sharper starts, and at last its own, avoid that.
  for (power in if (!is.null(start)) c(1, 2, 4)) {
    model <- tryCatch(fit(prop.table(start^power, 1)), error = function(e) NULL)
    if (!is.null(model)) return(model)
  }
  fit(NULL)
}"""


@dataclass(frozen=True)
class Saved:
    fit: Fit
    design: np.ndarray
    terms: list[str]
    vocabulary: np.ndarray
    frequency: np.ndarray


@cache
def _r() -> Any:
    if not find_spec("rpy2"):
        what = "Install R from r-project.org, then add" if not which("R") else "Add"
        raise UserError(
            f"This needs R and rpy2. {what} the extra `r`: `uv run --extra r app.py ...`."
        )
    logging.getLogger("rpy2").setLevel(logging.CRITICAL)  # R's errors come back as exceptions
    libraries = os.environ.get("LD_LIBRARY_PATH", "")
    try:
        from rpy2 import robjects
    except Exception as error:  # a mismatch of versions raises nearly anything
        raise UserError(
            "rpy2 could not start R. Check that R is installed and on the PATH; with R 4.2, "
            "install rpy2==3.5.17."
        ) from error
    finally:
        # rpy2 puts the system's libraries first, and a child Python could then load the wrong one.
        os.environ["LD_LIBRARY_PATH"] = libraries
    return robjects


def _call(code: str, *arguments: Any, failure: str) -> Any:
    from rpy2.rinterface_lib.embedded import RRuntimeError

    try:
        return _r().r(code)(*arguments)
    except RRuntimeError as error:
        cause = " ".join(str(error).rpartition(" : ")[2].split())[:150]
        raise UserError(failure.format(cause)) from error


def _saved(parts: Any) -> Saved:
    named = dict(zip(parts.names, parts, strict=True))
    names = "beta", "gamma", "sigma", "eta", "design", "counts"
    beta, gamma, sigma, eta, design, counts = (
        np.array(named[name], float, order="C") for name in names
    )
    fit = Fit(
        beta,
        gamma,
        sigma,
        eta,
        named["bound"][0],
        int(named["steps"][0]),
        bool(named["converged"][0]),
    )
    terms = list(named["terms"]) or [f"column {i}" for i in range(design.shape[1])]
    return Saved(fit, design, terms, np.array(list(named["vocab"]), object), counts)


def read_models(path: Path) -> list[Saved]:
    """An .rds file holds one model, a list of them, or what manyTopics returns."""
    _r()
    if not path.is_file():
        raise UserError(f"There is no file {str(path)!r}. Check its name and folder.")
    code = f"""function(path) {{
      saved <- readRDS(path)
      if (inherits(saved, "STM") || !is.list(saved)) saved <- list(saved)
      lapply(if (is.null(saved[["out"]])) saved else saved[["out"]], {PARTS})
    }}"""
    name = path.name.replace("{", "{{").replace("}", "}}")
    failure = f"{name} cannot be imported: {{}}. In R, save the model with saveRDS(model, file)."
    return list(map(_saved, _call(code, str(path), failure=failure)))


def check_stm() -> None:
    if not _r().r('nzchar(system.file(package = "stm"))')[0]:
        raise UserError('--engine r needs R\'s stm package. In R, run install.packages("stm").')


def fit(
    documents: Documents,
    design: np.ndarray,
    k: int,
    start: Start,
    settings: Settings,
    threads: int = 1,
) -> Fit:
    """From R's own spectral start, so that the model is the one R gives; a varied start is ours."""
    r = _r()
    present = documents.counts.sum(axis=0) > 0  # R refuses a word that no document has
    cells = documents.counts[:, present].tocoo()

    def matrix(values: np.ndarray) -> Any:
        return r.r.matrix(r.FloatVector(values.ravel("F")), nrow=len(values))

    model = _call(
        FIT,
        *(r.IntVector(values.astype(int)) for values in (cells.row + 1, cells.col + 1, cells.data)),
        matrix(design),
        k,
        r.NULL if start.seed is None else matrix(documents.profiles.topics(k, start)[:, present]),
        settings.max_steps,
        settings.tolerance,
        settings.sigma_prior,
        failure=f"R's stm failed at K={k}: {{}}. Try other K, or --engine native.",
    )
    fitted = _saved(_call(PARTS, model, failure="R's stm returned no model: {}.")).fit
    beta = np.full((k, len(present)), 1e-20)
    beta[:, present] = fitted.beta.clip(1e-20)
    return replace(fitted, beta=beta)
