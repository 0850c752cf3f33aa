"""Instructions that came after sm_89. These records only pass them on to ptxas.

An open form fixes only the modifiers that identify it. Its names must be declared, and ptxas judges the rest.
`hopper` and `warpgroup` have records of their own for what can be lowered.
"""

from ..forms.form import Group
from .common import BINARY, ROUNDINGS, TERNARY

forms = Group("Newer than sm_89")

forms.add_open("wgmma|stmatrix|multimem|tensormap|mapa|getctarank|setmaxnreg", 90)
forms.add_open("tcgen05|clusterlaunchcontrol", 100)
forms.add_open("cp.async.bulk", 90)
forms.add_open("st|red.async", 90)
forms.add_open("st.bulk", 100)
forms.add_open("barrier.cluster", 90)
forms.add_open("prefetch.tensormap", 90)
forms.add_open("fence|membar.proxy.kind", 90, kind="async async::generic tensormap::generic")
forms.add_open(
    "fence.kind", 90, kind="mbarrier_init sync_restrict::shared::cta sync_restrict::shared::cluster"
)
forms.add_open("mbarrier.kind", 90, kind="expect_tx complete_tx shared::cluster")
forms.add_open("atom|red.vector", 90, vector="v2 v4 v8")
forms.add_open("atom.b128", 90)
forms.add_open("fma.oob", 90)
forms.add_open("redux.sync.f32", 100)
forms.add_open("cvt.kind", 100, kind="rs e2m1x2 e2m3x2 e3m2x2 ue8m0x2")

forms.add("elect.sync", "out sink paired b32, u32", since=90)
forms.add("min|max{.ftz}{.NaN}{.abs}.type", TERNARY, since=100, type="f32")
forms.add("add|sub|mul{.rounding}{.ftz}.type", BINARY, since=100, rounding=ROUNDINGS, type="f32x2")
forms.add("fma.rounding{.ftz}.type", TERNARY, since=100, rounding=ROUNDINGS, type="f32x2")
forms.add(
    "add|sub{.rounding}{.sat}.f32.half", "out f32, half, f32", since=100, rounding=ROUNDINGS, half="f16 bf16"
)
forms.add(
    "fma.rounding{.sat}.f32.half", "out f32, half, half, f32", since=100, rounding=ROUNDINGS, half="f16 bf16"
)
