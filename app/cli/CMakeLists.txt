add_library(irscope_cli STATIC
  AsmCommand.cpp
  CommandLine.cpp
  DiffCommand.cpp
  DoctorCommand.cpp
  EntriesCommand.cpp
  MetadataCommand.cpp
  Output.cpp
  RunCommand.cpp
  ShowCommand.cpp
  StepsCommand.cpp
  TestCommand.cpp)
target_link_libraries(irscope_cli PUBLIC irscope_core PRIVATE CLI11::CLI11)
target_precompile_headers(irscope_cli REUSE_FROM irscope_core)
