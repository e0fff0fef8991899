add_library(irscope_views STATIC
  assembly/AssemblyPane.cpp
  assembly/ListingEditor.cpp
  callgraph/CallGraphPane.cpp
  cfg/ControlFlowPane.cpp
  checks/ChecksPane.cpp
  compare/CompareWindow.cpp
  compare/KernelsPage.cpp
  compare/PipelinesPage.cpp
  debuginfo/DebugInfoPane.cpp
  diff/DiffLayout.cpp
  diff/DiffPane.cpp
  diff/DiffView.cpp
  diff/NameLinks.cpp
  diff/PatchActions.cpp
  graph/GraphPane.cpp
  graph/GraphView.cpp
  history/HistoryPane.cpp
  log/LogPane.cpp
  marks/MarksPane.cpp
  metadata/MetadataModel.cpp
  metadata/MetadataPane.cpp
  module/ModulePane.cpp
  pipeline/InstructionPlot.cpp
  pipeline/PipelineModel.cpp
  pipeline/PipelinePane.cpp
  profile/ProfilePane.cpp
  repro/BisectDialog.cpp
  repro/ExportDialog.cpp
  repro/SizePlot.cpp
  repro/WorkDialog.cpp
  session/Debugger.cpp
  session/FileWatch.cpp
  session/LatestJob.cpp
  session/LineFollower.cpp
  session/Notice.cpp
  session/OpenRun.cpp
  session/Pane.cpp
  session/Saving.cpp
  session/Session.cpp
  source/SourcePane.cpp
  start/ProblemPage.cpp
  start/RecentFiles.cpp
  start/WelcomePage.cpp
  text/CodeView.cpp
  text/Editor.cpp
  text/FindBar.cpp
  text/Lexer.cpp
  theme/Icons.cpp
  theme/Theme.cpp
  theme/WidgetStyle.cpp
  whatif/DebugDialog.cpp
  whatif/ModuleDialog.cpp
  whatif/PipelineEdit.cpp
  whatif/SkipDialog.cpp
  window/Commands.cpp
  window/FrameGate.cpp
  window/HelpMenu.cpp
  window/JobBar.cpp
  window/JobDialog.cpp
  window/Layouts.cpp
  window/MainWindow.cpp
  window/Palette.cpp
  window/RunTabs.cpp
  window/StatusBar.cpp
  window/StepBar.cpp
  window/ViewMenu.cpp
  window/Workspace.cpp)
set_target_properties(irscope_views PROPERTIES AUTOMOC ON)
target_link_libraries(irscope_views PUBLIC irscope_core Qt6::Widgets QScintilla::QScintilla PRIVATE Qt6::Svg)
target_precompile_headers(irscope_views PRIVATE
  <QCache> <QComboBox> <QLabel> <QLineEdit> <QMenu> <QPainter> <QToolBar> <QTreeView> <QVBoxLayout>
  <Qsci/qsciscintilla.h> <ranges> <set> <span> <stop_token> <tl/expected.hpp> <variant>)

file(GLOB icons CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/resources/icons/*.svg")
qt_add_resources(irscope_views icons PREFIX / BASE "${PROJECT_SOURCE_DIR}/resources" FILES ${icons})
