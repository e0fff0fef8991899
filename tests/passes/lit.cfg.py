"""The tests of the built-in passes:  lit -Dbuild=build -Dllvm=22 -Dtools=$(llvm-config-22 --bindir) tests/passes"""
import os

import lit.formats

build: str = os.path.abspath(lit_config.params["build"])
llvm: int = int(lit_config.params["llvm"])

config.name = f"passes-{llvm}"
config.suffixes = [".ll"]
config.test_format = lit.formats.ShTest()
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(build, "tests", config.name)
config.environment["PATH"] = os.pathsep.join([lit_config.params["tools"], os.environ["PATH"]])
config.available_features |= {f"llvm-{version}-plus" for version in range(14, llvm + 1)}
config.substitutions += [
    (r"\bigc_opt\b", f"'{build}/bin/irscope-opt-{llvm}'"),
    ("%plugin", f"'{build}/lib/irscope/irscope-passes-{llvm}.so'"),
]
