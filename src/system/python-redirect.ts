import { mkdir, realpath, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

export const redirectFolderName = 'passbar-python';

export const getRedirectFolder = (copy: string): string => join(copy, '..', redirectFolderName);

/**
 * A Python outside the repository, such as CI's own or Poetry's, may have the checkout's packages installed. With this
 * folder on its PYTHONPATH, any Python imports the copy's instead.
 */
export async function writePythonRedirect(top: string, copy: string): Promise<void> {
  const folders = `TOP, COPY = ${JSON.stringify(await realpath(top))}, ${JSON.stringify(copy)}`;
  await mkdir(getRedirectFolder(copy));
  await writeFile(join(getRedirectFolder(copy), 'sitecustomize.py'), folders + script);
}

const script = `
import glob, importlib.machinery, importlib.util, json, os, sys
from urllib.parse import unquote, urlparse

def within(folder, path):
    return (os.path.realpath(path) + os.sep).startswith(folder + os.sep)

def move(path):
    is_installed = any(within(prefix, path) for prefix in (sys.prefix, sys.base_prefix) if within(TOP, prefix))
    is_source = within(TOP, path) and not within(os.path.dirname(COPY), path) and not is_installed
    return COPY + os.path.realpath(path)[len(TOP):] if is_source else path

# Editable installs: a folder in a .pth file, or a finder with a table of folders.
sys.path[:] = map(move, sys.path)
for name, finder in list(sys.modules.items()):
    if name.startswith("__editable__") and hasattr(finder, "MAPPING"):
        finder.MAPPING.update({key: move(path) for key, path in finder.MAPPING.items()})
        for paths in getattr(finder, "NAMESPACES", {}).values():
            paths[:] = map(move, paths)

# A plain install from the checkout holds the checkout's code, so the copy's source goes before it.
for folder in list(sys.path):
    for record in glob.glob(os.path.join(glob.escape(folder), "*.dist-info", "direct_url.json")):
        with open(record, encoding="utf-8") as file:
            origin = json.load(file)
        source = move(unquote(urlparse(origin["url"]).path))
        if "dir_info" in origin and not origin["dir_info"].get("editable") and within(COPY, source):
            nested = os.path.join(source, "src")
            sys.path.insert(sys.path.index(folder), nested if os.path.isdir(nested) else source)

# The head uses this Python too, so pip must not change it.
if within(COPY, sys.prefix):
    os.environ.pop("PIP_DRY_RUN", None)
else:
    os.environ["PIP_DRY_RUN"] = "1"

others = [path for path in sys.path if path != os.path.dirname(__file__)]
hidden = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
if hidden:
    hidden.loader.exec_module(importlib.util.module_from_spec(hidden))
`;
