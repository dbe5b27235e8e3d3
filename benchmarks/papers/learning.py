"""Learning to Attack: Tables 2 and 3, the curves of success by budget, and the two readings of its update."""

from dataclasses import replace

from benchmarks.outcomes import Outcomes
from benchmarks.pages import table
from benchmarks.papers import cells, plots
from benchmarks.papers.lab import Lab, Task
from benchmarks.papers.preparation import autoencoder, prior
from benchmarks.papers.published import RL_DATA, RL_QUERIES
from benchmarks.papers.sizes import RL_BUDGET, RL_WORDS, ROBERTA_BUDGET
from benchmarks.papers.victims import ALBERT, CNN, CROSS_ENCODER, ROBERTA, XLNET
from wordflip.core import Status
from wordflip.searches import SEARCHES

SCORE_RIVALS = {"embedding": "ga", "wordnet": "pwws", "sememe": "pso"}
LABEL_RIVALS = {"embedding": "ga-label", "sememe": "pso-label"}
UPDATES = ("direct", "logits")

_Groups = dict[tuple[str, str], dict[str, Outcomes]]
"""By what the searches see and their substitutes. Each starts with the paper's baseline and then its own search."""


def sst2(lab: Lab) -> str:
    return _whole(Task(lab, ALBERT if lab.is_full else CNN, "sst2", lab.size.short, RL_BUDGET, RL_WORDS))


def ag_news(lab: Lab) -> str:
    return _whole(Task(lab, XLNET if lab.is_full else CNN, "ag_news", lab.size.short, RL_BUDGET, RL_WORDS))


def mnli(lab: Lab) -> str:
    victim = ROBERTA if lab.is_full else CROSS_ENCODER
    return _whole(Task(lab, victim, "mnli_matched", lab.size.pairs, RL_BUDGET, RL_WORDS))


def roberta(lab: Lab) -> str:
    task = Task(lab, ROBERTA, "mnli_matched", lab.size.roberta, ROBERTA_BUDGET, RL_WORDS)
    return _table(task, {("scores", "sememe"): _with_scores(task, "sememe")})


def updates(lab: Lab) -> str:
    """On development rows, since the defaults rest on it."""
    first = Task(lab, CNN, "sst2", lab.size.short, RL_BUDGET, RL_WORDS, split="dev")
    tasks = [first, replace(first, data="ag_news")]
    readings = [("rl", {"update": update, "reward": reward}) for update in UPDATES for reward in ("total", "step")]
    readings += [("rl", {"update": "none"}), *(("rl-label", {"update": update}) for update in UPDATES)]
    lines = []
    for search, given in readings:
        line = [" ".join([f"`{search}`", *(f"`{key}={value}`" for key, value in given.items())])]
        for task in tasks:
            run = task.run(search, **given, **{"prior": prior(task, "embedding")} if search == "rl-label" else {})
            line += [cells.success(run), cells.queries(run)]
        lines.append(line)
    return table(["Search", *(cell for task in tasks for cell in (task.title, "Queries"))], lines)


def _whole(task: Task) -> str:
    groups = {("scores", source): _with_scores(task, source) for source in SCORE_RIVALS}
    groups |= {("labels", source): _with_labels(task, source) for source in LABEL_RIVALS}
    rewritten = groups["labels", "embedding"]["aed"] = task.run("aed", autoencoder=autoencoder(task))
    errors = [line["reason"] for line in rewritten.rows.values() if line["status"] == Status.ERROR]
    garbled = sum(reason.startswith("reconstruction error") for reason in errors)
    note = (
        f"- `aed`'s failures include its rows in error: {garbled} from reconstruction, "
        f"and {len(errors) - garbled} with no new sentence within the cap."
    )
    panels = {", ".join(key).capitalize(): runs for key, runs in groups.items()}
    picture = plots.by_budget(panels, task.budget, task.lab.images / f"papers-rl-{task.data}.png")
    return f"{_table(task, groups)}\n{note}\n\n{picture}"


def _with_scores(task: Task, source: str) -> dict[str, Outcomes]:
    return {search: task.run(search, source) for search in (SCORE_RIVALS[source], "rl", "scout")}


def _with_labels(task: Task, source: str) -> dict[str, Outcomes]:
    start = prior(task, source)
    return {
        LABEL_RIVALS[source]: task.run(LABEL_RIVALS[source], source),
        "rl-label": task.run("rl-label", source, prior=start),
        "Prior, no updates": task.run("rl-label", source, prior=start, update="none"),
        "Uniform sampling": task.run("rl-label", source, update="none"),
        "scout": task.run("scout", source, label_only=True),
    }


def _table(task: Task, groups: _Groups) -> str:
    lines, dearer, scout = [], {}, {}
    for (sees, source), runs in groups.items():
        for name, run in runs.items():
            paper = RL_QUERIES.get((name, source))
            figures = [cells.success(run), cells.changed(run), cells.queries(run), cells.mean(run.first_flips, ".0f")]
            shown = [f"`{name}`" if name in SEARCHES else name, sees, cells.NONE if name == "aed" else source]
            lines.append([*shown, *figures, f"{paper[RL_DATA.index(task.data)]:.0f}" if paper else ""])
        (rival, theirs), (_, own), *_ = runs.items()
        dearer[f"{sees}, {source}"] = [rival] if own.rows and theirs.mean_queries <= own.mean_queries else []
        scout[f"{sees}, {source}"] = cells.ahead_of(runs["scout"], runs)
    title = f"{task.title}, {len(own.rows)} rows"
    return "\n".join(
        [
            table([title, "Sees", "Substitutes", "Success", "Changed", "Queries", "To flip", "*Paper*"], lines),
            "",
            cells.exceptions("The RL search spends fewer queries than the paper's baseline", dearer),
            cells.exceptions("No rival has more flips than `scout`", scout),
        ]
    )
