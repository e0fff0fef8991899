# core/protocol and core/worker are targets of their own: they must not see Qt.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
list(FILTER sources EXCLUDE REGEX "^(protocol|worker)/")
add_library(irscope_core STATIC ${sources})
irscope_compile_by_folder(irscope_core)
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
set_source_files_properties(support/LlvmTools.cpp PROPERTIES COMPILE_DEFINITIONS IRSCOPE_LLVM_TOOL_FOLDERS="${tool_folders}")
target_precompile_headers(irscope_core PRIVATE
  <QCache> <QDir> <QHash> <QRegularExpression> <QStringList> <functional> <map> <ranges> <span> <stop_token>
  <tl/expected.hpp> <unordered_map> <variant>)

file(GLOB descriptions CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/resources/passes/*.tsv")
qt_add_resources(irscope_core pass_descriptions PREFIX / BASE "${PROJECT_SOURCE_DIR}/resources" FILES ${descriptions})
# A shader's reproducer holds the program that drives Mesa.
qt_add_resources(irscope_core mesa_worker PREFIX /mesa BASE worker/mesa
  FILES worker/mesa/CompilePipeline.cpp worker/mesa/StandInI915.cpp)
