import subprocess
import sys

HEAVY = {"torch", "ipywidgets", "pandas", "matplotlib", "sklearn", "scipy"}


def loaded_by(code):
    listing = subprocess.check_output(
        [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"], text=True
    )
    return set(listing.split())


def test_the_package_and_the_command_line_load_no_library():
    assert not loaded_by("import pcs, pcs.cli; pcs.cli.build_parser()") & (HEAVY | {"numpy", "cv2"})


def test_checking_a_picture_loads_only_the_pipeline():
    assert not loaded_by("import pcs, pcs.samples; pcs.check(pcs.samples.sample())") & HEAVY
