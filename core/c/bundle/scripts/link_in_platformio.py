"""Links the archive that suits the board's flags, or the one that `custom_learnlet_target` names."""

import re
import subprocess
import sys
from pathlib import Path

from SCons.Script import Import

Import("env")
env = globals()["env"]
bundle = Path.cwd().parent  # PlatformIO runs a script in its own folder.


def detect() -> str:
    """The target that the compiler names in its error on target.h, or else the one for a PC."""
    flags = [flag for flag in env.subst("$CCFLAGS $CFLAGS").split() if flag.startswith("-m")]
    command = [env.WhereIs("$CC") or env.subst("$CC"), *flags, "-E", "target.h"]
    errors = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    if found := re.search(r"archive=([a-z0-9.-]+)", errors):
        return found[1]
    return "@HOST@" if env.get("PIOPLATFORM") == "native" else ""


folder = bundle / "lib" / (env.GetProjectOption("custom_learnlet_target", "") or detect())
if not (folder / "liblearnlet.a").exists():
    targets = ", ".join(sorted(path.name for path in (bundle / "lib").iterdir()))
    sys.exit(f"No archive of learnlet suits this board. Set custom_learnlet_target to one of: {targets}")
env.Append(LIBPATH=[str(folder)], LIBS=["learnlet"])
