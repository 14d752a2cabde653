# PyInstaller's description of the app, for Windows, macOS and Linux. build.py runs it.
import sys
from importlib.util import find_spec
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files

sys.path.insert(0, SPECPATH)
import contents
from icons import write_icon, write_installer_picture
from notices import gather_notices
from project import NOTICES, PACKAGING, ROOT, VERSION

work = Path(workpath)
icon = work / ("actviz.icns" if sys.platform == "darwin" else "actviz.ico")
write_icon(icon)

found = Analysis(
    [str(PACKAGING / "launch.py")],
    pathex=[str(ROOT)],
    hookspath=[str(PACKAGING / "hooks")],
    hiddenimports=contents.own_modules() + contents.library_modules(),
    excludes=contents.excluded_modules(),
    binaries=[(find_spec("scipy.special._special_ufuncs").origin, "scipy/special")],
    datas=[
        (str(PACKAGING / "small_scipy"), "scipy"),
        (str(ROOT / "resources"), "actviz/resources"),  # where a wheel has them
        *(file for package in contents.PACKAGES_WITH_DATA for file in collect_data_files(package)),
    ],
)
if sys.platform == "linux":
    found.exclude_system_libraries(contents.LINUX_LIBRARIES)
files = contents.drop_unused(found.binaries + found.datas)
assert any(name.endswith("qtbase_ja.qm") for name, *_rest in files), "Qt's Japanese is missing"

entries = files + found.pure + found.scripts
sources = [Path(source) for _name, source, kind in entries if kind != "SYMLINK" and source != "-"]
(work / NOTICES).write_text(gather_notices(sources), "utf-8")
files.append((NOTICES, str(work / NOTICES), "DATA"))

modules = PYZ(found.pure)


def executable(name, console):
    return EXE(
        modules,
        found.scripts,
        name=name,
        console=console,
        icon=None if sys.platform == "linux" else str(icon),
        exclude_binaries=True,
        append_pkg=sys.platform != "win32",  # there the two programs share actviz.pkg
    )


if sys.platform == "win32":
    # A Windows program has a console always or never. A terminal prefers actviz.com to actviz.exe.
    files.append(("actviz.com", executable("console", console=True).name, "EXECUTABLE"))
    write_installer_picture(work / "installer.bmp")
folder = COLLECT(executable("actviz", console=sys.platform == "linux"), files, name="actviz")

if sys.platform == "darwin":
    lesson_type = "org.actviz.lesson"
    BUNDLE(
        folder,
        name="actviz.app",
        icon=str(icon),
        version=VERSION,
        bundle_identifier="org.actviz.actviz",
        info_plist={
            "CFBundleLocalizations": ["en", "ja"],  # or the system's file dialogs stay in English
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "actviz lesson",
                    "CFBundleTypeRole": "Editor",
                    "CFBundleTypeIconFile": icon.name,
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [lesson_type],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": lesson_type,
                    "UTTypeDescription": "actviz lesson",
                    "UTTypeConformsTo": ["public.json"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["actviz"]},
                }
            ],
        },
    )
