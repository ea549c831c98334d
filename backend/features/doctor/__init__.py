"""What `vouch doctor` and the Setup page share: what is set up (`checkup`), and whether it answers (`try_all`)."""

from backend.features.doctor.checks import Check, checkup
from backend.features.doctor.live import paid_calls, probes, try_all
from backend.features.doctor.probe import Finding, Probe, Verdict

__all__ = ["Check", "Finding", "Probe", "Verdict", "checkup", "paid_calls", "probes", "try_all"]
