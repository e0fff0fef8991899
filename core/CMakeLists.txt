# core/protocol and core/worker are targets of their own: they must not see Qt.
add_library(irscope_core STATIC
  Result.cpp
  analysis/CallGraph.cpp
  analysis/DebugInfo.cpp
  analysis/EntrySearch.cpp
  analysis/Explanation.cpp
  analysis/Outline.cpp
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
  engine/TrueModules.cpp
  engine/Worker.cpp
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
  trace/Contents.cpp
  trace/Database.cpp
  trace/Definitions.cpp
  trace/Properties.cpp
  trace/StepNames.cpp
  trace/Timeline.cpp
  trace/Trace.cpp
  trace/TraceWriter.cpp)
target_link_libraries(irscope_core
  PUBLIC irscope_protocol Qt6::Core tl::expected
  PRIVATE SQLite::SQLite3 PkgConfig::Zstd PkgConfig::Xxhash PkgConfig::Git2 SPIRV-Tools-static)
target_compile_definitions(irscope_core PUBLIC IRSCOPE_VERSION="${PROJECT_VERSION}")
list(JOIN IRSCOPE_LLVM_TOOL_FOLDERS ":" tool_folders)
target_compile_definitions(irscope_core PUBLIC IRSCOPE_LLVM_TOOL_FOLDERS="${tool_folders}")
target_precompile_headers(irscope_core PRIVATE
  <QCache> <QDir> <QHash> <QRegularExpression> <QStringList> <functional> <map> <ranges> <span> <stop_token>
  <tl/expected.hpp> <unordered_map> <variant>)
