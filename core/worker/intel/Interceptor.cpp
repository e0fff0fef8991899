#include "core/worker/intel/Interceptor.h"

namespace irscope::worker {
namespace {

Interceptor* currentInterceptor = nullptr;

const char* readerName(protocol::Language language) {
    switch (language) {
    case protocol::Language::OpenClC: return "OpenCL C front end";
    case protocol::Language::Spirv: return "SPIR-V reader";
    default: return "Bitcode reader";
    }
}

} // namespace

Interceptor::Interceptor(Recorder& recorder) : recorder_(recorder) {
    currentInterceptor = this;
    recorder.forget();
    recorder.begin(recorder.pipeline().add({.name = readerName(recorder.channel().request().language)}));
}

Interceptor::~Interceptor() {
    currentInterceptor = nullptr;
}

Interceptor* Interceptor::current() {
    return currentInterceptor;
}

bool Interceptor::onDump(llvm::function_ref<void(llvm::raw_ostream&)> print) {
    if (trueModule_.isWanted())
        trueModule_.onDump(print);
    return trueModule_.isWanted();
}

} // namespace irscope::worker
