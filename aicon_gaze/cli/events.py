"""`aicon-gaze events`: from raw gaze samples to foveations and saccades."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from aicon_gaze.analysis.coder_agreement import DETECTOR, AgreementRow, agreement
from aicon_gaze.analysis.event_detection import detect_events
from aicon_gaze.analysis.recordings import SaccadeRow, event_rows
from aicon_gaze.analysis.scanpath import FoveationRow
from aicon_gaze.cli.console import progress_bar, say
from aicon_gaze.core.errors import GazeError
from aicon_gaze.io.gaze_samples import SampleFormat, read_recordings
from aicon_gaze.io.output_files import staged, write_csv

_FOVEATION_COLUMNS = [name for name in FoveationRow._fields if name != "object_id"]


def events(inputs: Sequence[Path], form: SampleFormat, out: Path, overwrite: bool) -> None:
    foveations, saccades, labelled = [], [], []
    with staged(out, "events", overwrite) as stage, progress_bar() as progress:
        for recording in progress.track(read_recordings(inputs, form), description="recordings"):
            trace = detect_events(recording)
            rests, jumps = event_rows(trace, recording.px_per_deg)
            key = recording.clip, recording.observer
            foveations += [
                (*key, *(getattr(r, name) for name in _FOVEATION_COLUMNS)) for r in rests
            ]
            saccades += [(*key, *row) for row in jumps]
            if not rests:
                say(f"{recording.clip}: observer {recording.observer} has no foveations")
            if recording.coders:
                labelled.append({DETECTOR: trace.states_at(recording.time_ms), **recording.coders})
        if not foveations:
            raise GazeError("the samples hold no foveations: nearly all positions are lost")
        write_csv(stage / "foveations.csv", ["clip", "observer", *_FOVEATION_COLUMNS], foveations)
        write_csv(stage / "saccades.csv", ["clip", "observer", *SaccadeRow._fields], saccades)
        if compared := list(agreement(labelled)):
            write_csv(stage / "agreement.csv", AgreementRow._fields, compared)
    if compared:
        print(pd.DataFrame(compared).to_string(index=False))
    if not saccades:
        say("there are no saccades: are the positions in pixels, and is the scale right?")
    say(f"{len(foveations)} foveations and {len(saccades)} saccades are in {out}")
