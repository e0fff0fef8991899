# What `cmake --install` puts where, and the packages that CPack makes of it.
#
# irscope finds its workers, examples and manual relative to itself, so the folders below the prefix are fixed.

set(id org.irscope.irscope)
set(here "${CMAKE_CURRENT_BINARY_DIR}")

set(opts ${IRSCOPE_LLVM_ENGINES})
if(IRSCOPE_IGC_LLVM)
  list(APPEND opts intel)
  install(TARGETS irscope-worker-intel DESTINATION libexec/irscope)
endif()
if(TARGET irscope-worker-radv)
  install(TARGETS irscope-worker-radv irscope-worker-anv DESTINATION libexec/irscope)
endif()
if(TARGET irscope-unbundler)
  install(TARGETS irscope-unbundler DESTINATION libexec/irscope)
endif()
foreach(version IN LISTS IRSCOPE_LLVM_ENGINES)
  install(TARGETS irscope-worker-llvm-${version} DESTINATION libexec/irscope)
  install(TARGETS irscope-passes-${version} DESTINATION lib/irscope)
endforeach()
list(TRANSFORM opts PREPEND irscope-opt-)
install(TARGETS irscope ${opts} DESTINATION bin)

install(DIRECTORY ../resources/examples DESTINATION share/irscope)
install(FILES ../resources/worker/Makefile DESTINATION share/irscope/worker)
install(FILES ../app/worker/LlvmMain.cpp DESTINATION share/irscope/worker/app/worker)
install(DIRECTORY ../passes DESTINATION share/irscope/worker PATTERN CMakeLists.txt EXCLUDE)
install(DIRECTORY ../core/protocol ../core/worker DESTINATION share/irscope/worker/core
        REGEX "/(CMakeLists.txt|intel|containers|mesa)$" EXCLUDE)
install(DIRECTORY ../docs DESTINATION share/doc/irscope)
install(FILES ../README.md copyright DESTINATION share/doc/irscope)
install(FILES ${id}.desktop DESTINATION share/applications)
install(FILES ${id}.metainfo.xml DESTINATION share/metainfo)
install(FILES ${id}.xml DESTINATION share/mime/packages)
install(FILES ../resources/icons/irscope.svg DESTINATION share/icons/hicolor/scalable/apps RENAME ${id}.svg)
install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME irscope)

# Debian's zsh looks in one folder, and all others in the other.
foreach(folder vendor-completions site-functions)
  install(FILES completion.zsh DESTINATION share/zsh/${folder} RENAME _irscope)
endforeach()

set(IRSCOPE_MAINTAINER "The irscope maintainers <maintainers@irscope.invalid>" CACHE STRING "Whom the .deb names")
string(TIMESTAMP today "%a, %d %b %Y 00:00:00 +0000" UTC)
file(CONFIGURE OUTPUT changelog CONTENT [[
irscope (@PROJECT_VERSION@) unstable; urgency=medium

  * Built from the sources of irscope @PROJECT_VERSION@.

 -- @IRSCOPE_MAINTAINER@  @today@
]] @ONLY)
configure_file(irscope-opt.1 irscope-opt.1 COPYONLY)
add_custom_command(OUTPUT irscope.1.gz irscope-opt.1.gz changelog.gz
  COMMAND irscope --man-page > irscope.1
  COMMAND gzip -9 --no-name --keep --force irscope.1 irscope-opt.1 changelog
  DEPENDS irscope "${here}/irscope-opt.1" "${here}/changelog"
  COMMENT "Making the man pages")
add_custom_target(irscope_manuals ALL DEPENDS irscope.1.gz)
install(FILES "${here}/changelog.gz" DESTINATION share/doc/irscope)
install(FILES "${here}/irscope.1.gz" "${here}/irscope-opt.1.gz" DESTINATION share/man/man1)
foreach(program IN LISTS opts)
  file(CREATE_LINK irscope-opt.1.gz "${here}/${program}.1.gz" SYMBOLIC)
  install(FILES "${here}/${program}.1.gz" DESTINATION share/man/man1)
endforeach()

include(Packages.cmake)
