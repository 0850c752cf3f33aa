"""A generator for each subject. It takes a source of random numbers and the unit's `Setting`."""

from . import argument_order, extensions, float_modes, kernels, layouts, macros, openmp, undefined

SUBJECTS = {
    "layouts": layouts.generate,
    "macros": macros.generate,
    "lambdas": kernels.lambdas,
    "templates": kernels.templates,
    "undefined on the device": undefined.on_device,
    "undefined on the host": undefined.on_host,
    "argument order": argument_order.generate,
    "extensions": extensions.generate,
    "OpenMP": openmp.generate,
    "float modes": float_modes.generate,
}
