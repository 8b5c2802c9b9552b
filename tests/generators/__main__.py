from generators import learn, rfp
from harness import ROOT, Project

for name, content in (rfp.files() | learn.files()).items():
    Project(ROOT).write(name, content)
