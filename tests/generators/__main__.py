from generators import learn, learn_quiz, rfp
from harness import ROOT, Project

for name, content in (rfp.files() | learn.files() | learn_quiz.files()).items():
    Project(ROOT).write(name, content)
