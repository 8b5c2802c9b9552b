from generators import learn, learn_quiz, rfp, rfp_renewals
from harness import ROOT, Project

for name, content in (rfp.files() | rfp_renewals.files() | learn.files() | learn_quiz.files()).items():
    Project(ROOT).write(name, content)
