add_library(irscope_cli STATIC
  AsmCommand.cpp
  BisectCommand.cpp
  CommandLine.cpp
  CompareCommand.cpp
  Completion.cpp
  DebugCommand.cpp
  DiffCommand.cpp
  DoctorCommand.cpp
  EntriesCommand.cpp
  FindCommand.cpp
  HistoryCommand.cpp
  ManPage.cpp
  MarksCommand.cpp
  MetadataCommand.cpp
  Output.cpp
  PassesCommand.cpp
  ProfileCommand.cpp
  ReproCommand.cpp
  RunCommand.cpp
  ShowCommand.cpp
  StepsCommand.cpp
  TestCommand.cpp)
target_link_libraries(irscope_cli PUBLIC irscope_core PRIVATE CLI11::CLI11)
target_precompile_headers(irscope_cli REUSE_FROM irscope_core)
