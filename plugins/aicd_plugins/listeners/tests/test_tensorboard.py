from tensorboard.backend.event_processing.plugin_event_accumulator import EventAccumulator

from aicd_plugins.listeners.tensorboard import TensorBoard


def test_tensorboard_reads_the_curves_back(tmp_path):
    listener = TensorBoard()
    listener.aicd_run_started(tmp_path)
    for epoch, score in ((1, 0.5), (2, 0.75)):
        listener.aicd_epoch_finished({"member": "m", "phase": "p", "epoch": epoch, "loss": None, "tune": {"f1": score}})
    listener.aicd_run_finished({"macro_f1": 0.25})
    events = EventAccumulator(str(tmp_path / "tensorboard")).Reload()
    assert set(events.Tags()["tensors"]) == {"m.p/tune_f1", "report/macro_f1"}
    assert [(it.step, it.tensor_proto.float_val[0]) for it in events.Tensors("m.p/tune_f1")] == [(1, 0.5), (2, 0.75)]
