# Builds irscope's worker against any LLVM. `irscope engines add` runs this in a folder of the user's cache, in which
# `src` leads to these sources and `llvm-config` to that LLVM's. The files of each folder are compiled as one.

config := $(realpath llvm-config)
llvm = $(shell '$(config)' $(1))

folders := app/worker core/protocol core/worker core/worker/llvm core/worker/probes core/worker/record passes \
           core/worker/interpreter core/worker/interpreter/operations core/worker/lowering core/worker/validation \
           $(patsubst src/%/,%,$(sort $(dir $(wildcard src/passes/*/*.cpp))))
unwanted := %/IntelMain.cpp %/UnbundlerMain.cpp %/OptDriver.cpp %/Plugin.cpp
objects := $(folders:%=%/all.o)

# LLVM's own flags say whether it has RTTI. Its headers differ with and without assertions.
flags := $(patsubst -I%,-isystem %,$(call llvm,--cxxflags)) -std=c++20 -O1 -w -Isrc -DXXH_INLINE_ALL \
         $(if $(filter ON,$(call llvm,--assertion-mode)),,-DNDEBUG)

components := $(filter all-targets asmprinter ipo irreader linker mirparser passes plugins,$(call llvm,--components))
libraries := $(call llvm,--libfiles $(components))

# Backtraces get their names from exported symbols, and plugins get LLVM from there.
irscope-worker-llvm: $(objects) $(libraries)
	@echo building $@
	@$(CXX) -o $@.new $(objects) -rdynamic $(libraries) $(call llvm,--ldflags --system-libs $(components)) \
	    -Wl,-rpath,$(call llvm,--libdir) -Wl,--allow-shlib-undefined -pthread
	@mv $@.new $@

%/all.o:
	@echo building $*
	@mkdir -p $*
	@printf '#include "%s"\n' $(patsubst src/%,%,$(filter-out $(unwanted),$(wildcard src/$*/*.cpp))) >$*/all.cpp
	@$(CXX) $(flags) -MD -MP -c $*/all.cpp -o $@

.DELETE_ON_ERROR:
-include $(objects:.o=.d)
