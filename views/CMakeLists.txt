file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(irscope_views STATIC ${sources})
irscope_compile_by_folder(irscope_views)
# What takes time in a pane is done by core/ or by Qt, so the quicker build is worth more.
target_compile_options(irscope_views PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(irscope_views PROPERTIES AUTOMOC ON)
target_link_libraries(irscope_views PUBLIC irscope_core Qt6::Widgets QScintilla::QScintilla PRIVATE Qt6::Svg)
target_precompile_headers(irscope_views PRIVATE
  <QCache> <QComboBox> <QLabel> <QLineEdit> <QMenu> <QPainter> <QToolBar> <QTreeView> <QVBoxLayout>
  <Qsci/qsciscintilla.h> <ranges> <set> <span> <stop_token> <tl/expected.hpp> <variant>)

file(GLOB icons CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/resources/icons/*.svg")
qt_add_resources(irscope_views icons PREFIX / BASE "${PROJECT_SOURCE_DIR}/resources" FILES ${icons})
