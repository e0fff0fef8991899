# core/protocol and core/worker are targets of their own: they must not see Qt.
add_library(irscope_core STATIC
  Files.cpp
  Result.cpp
  ScratchFolder.cpp
  analysis/CallGraph.cpp
  analysis/DebugInfo.cpp
  analysis/EntrySearch.cpp
  analysis/Explanation.cpp
  analysis/Offence.cpp
  analysis/Outline.cpp
  analysis/Profile.cpp
  analysis/StepReport.cpp
  analysis/graph/Graph.cpp
  analysis/graph/Placement.cpp
  analysis/graph/StepGraphs.cpp
  analysis/metadata/Decoding.cpp
  analysis/metadata/IdTable.cpp
  analysis/metadata/Nodes.cpp
  analysis/metadata/Tree.cpp
  assembly/Compact.cpp
  assembly/Links.cpp
  assembly/Listings.cpp
  assembly/Statistics.cpp
  breakpoints/Breakpoint.cpp
  breakpoints/MetadataSearch.cpp
  breakpoints/Search.cpp
  breakpoints/TextSearch.cpp
  compare/Alignment.cpp
  compare/Kernels.cpp
  compare/Parting.cpp
  diff/Comparison.cpp
  diff/Diff.cpp
  diff/Document.cpp
  diff/Excerpt.cpp
  diff/Folding.cpp
  diff/Footnotes.cpp
  diff/LineMatcher.cpp
  diff/Names.cpp
  diff/Renaming.cpp
  diff/Resemblance.cpp
  diff/Tokenizer.cpp
  diff/Unified.cpp
  engine/Checkup.cpp
  engine/Consent.cpp
  engine/FrontEnd.cpp
  engine/Installation.cpp
  engine/Interruption.cpp
  engine/JobRequest.cpp
  engine/NamedPasses.cpp
  engine/PlainCommand.cpp
  engine/Planner.cpp
  engine/Postmortem.cpp
  engine/Program.cpp
  engine/Recording.cpp
  engine/Replay.cpp
  engine/Rerun.cpp
  engine/Sources.cpp
  engine/StockTools.cpp
  engine/ToolPaths.cpp
  engine/TrueModules.cpp
  engine/WhatIf.cpp
  engine/Worker.cpp
  history/Bridge.cpp
  history/Code.cpp
  history/History.cpp
  history/Transition.cpp
  history/Walk.cpp
  import/DumpFolder.cpp
  import/Dumps.cpp
  import/Importer.cpp
  import/Log.cpp
  import/Printout.cpp
  import/Renumbering.cpp
  import/Structure.cpp
  input/Archive.cpp
  input/Cleaning.cpp
  input/Containers.cpp
  input/DumpNames.cpp
  input/Examples.cpp
  input/Input.cpp
  input/IrFacts.cpp
  input/Job.cpp
  input/NearestName.cpp
  input/Spirv.cpp
  input/Target.cpp
  lit/Checks.cpp
  lit/Conditions.cpp
  lit/Report.cpp
  lit/Runner.cpp
  lit/Script.cpp
  lit/Shell.cpp
  lit/Test.cpp
  lit/TestJob.cpp
  repro/Archive.cpp
  repro/Bisection.cpp
  repro/CheckLines.cpp
  repro/Export.cpp
  repro/LitTest.cpp
  repro/ModuleText.cpp
  repro/PassPipeline.cpp
  repro/Recipes.cpp
  repro/Reduction.cpp
  repro/Report.cpp
  repro/Reproduction.cpp
  repro/Sameness.cpp
  repro/Script.cpp
  trace/Contents.cpp
  trace/Database.cpp
  trace/Definitions.cpp
  trace/Properties.cpp
  trace/Splicing.cpp
  trace/StepNames.cpp
  trace/Timeline.cpp
  trace/Trace.cpp
  trace/TraceWriter.cpp)
target_link_libraries(irscope_core
  PUBLIC irscope_protocol Qt6::Core tl::expected
  PRIVATE SQLite::SQLite3 PkgConfig::Zstd PkgConfig::Xxhash PkgConfig::Git2 PkgConfig::Archive SPIRV-Tools-static)
target_compile_definitions(irscope_core PUBLIC IRSCOPE_VERSION="${PROJECT_VERSION}")
# GCC 12 takes the empty error of a `Result` in a temporary for uninitialised. clang-tidy has the real check.
target_compile_options(irscope_core PUBLIC $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
if(IRSCOPE_SANITIZE)
  target_compile_options(irscope_core PUBLIC -fsanitize=address)
  target_link_options(irscope_core PUBLIC -fsanitize=address)
endif()
list(JOIN IRSCOPE_LLVM_TOOL_FOLDERS ":" tool_folders)
set_source_files_properties(engine/ToolPaths.cpp PROPERTIES COMPILE_DEFINITIONS IRSCOPE_LLVM_TOOL_FOLDERS="${tool_folders}")
target_precompile_headers(irscope_core PRIVATE
  <QCache> <QDir> <QHash> <QRegularExpression> <QStringList> <functional> <map> <ranges> <span> <stop_token>
  <tl/expected.hpp> <unordered_map> <variant>)
