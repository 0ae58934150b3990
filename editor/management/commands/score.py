from argparse import ArgumentParser
from typing import Any

import inference
from editor.management import data
from inference.learning.progress import within


class Command(data.DataCommand):
    help = "Add a node's posterior to every row of some data."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("model", metavar="MODEL", help="a model file")
        data.add_data(parser, weighted=False)
        parser.add_argument("--target", required=True, metavar="NODE", help="the node to predict")
        data.add_output(parser, "scored.csv")

    def handle(self, *args: Any, model: str, target: str, output: str, **options: Any) -> None:
        data.check_output(output, model=False)
        scored = inference.score(
            inference.load(model),
            options["data"],
            target,
            matching=data.matching_from(options),
            progress=within(self.progress, 0, 0.7),
        )
        scored.save(output, within(self.progress, 0.7, 1))
        self.tell(scored.notices)
