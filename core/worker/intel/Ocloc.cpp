#include "core/worker/intel/Ocloc.h"

#include "core/worker/intel/Silence.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>

#include <cstring>
#include <dlfcn.h>
#include <link.h>
#include <map>
#include <ocloc_api.h>

namespace irscope::worker {
namespace {

/// Files as the parallel arrays that `oclocInvoke` takes.
struct FileArrays {
    std::vector<const std::uint8_t*> data;
    std::vector<std::uint64_t> sizes;
    std::vector<const char*> names;

    void add(const std::string& name, const std::string& bytes, bool isText) {
        data.push_back(reinterpret_cast<const std::uint8_t*>(bytes.c_str()));
        sizes.push_back(bytes.size() + (isText ? 1 : 0)); // text is taken with its terminator
        names.push_back(name.c_str());
    }
};

std::vector<const char*> toArgv(const std::vector<std::string>& arguments) {
    std::vector<const char*> argv{"ocloc"};
    for (const std::string& argument : arguments)
        argv.push_back(argument.c_str());
    return argv;
}

/// Runs a command that compiles nothing, and returns one of the files that it would write.
std::string query(const std::vector<std::string>& arguments, llvm::StringRef file = "stdout.log") {
    std::vector<const char*> argv = toArgv(arguments);
    std::uint32_t count = 0;
    std::uint8_t** data = nullptr;
    std::uint64_t* sizes = nullptr;
    char** names = nullptr;
    const Silence silence;
    oclocInvoke(argv.size(), argv.data(), 0, nullptr, nullptr, nullptr, 0, nullptr, nullptr, nullptr, &count,
                &data, &sizes, &names);
    std::string text;
    for (std::uint32_t index = 0; index < count; ++index)
        if (file == names[index])
            text.assign(reinterpret_cast<const char*>(data[index]), sizes[index]);
    oclocFreeOutput(&count, &data, &sizes, &names);
    return llvm::StringRef(text).trim(llvm::StringRef(" \n\0", 3)).str();
}

/// IGC has no call that tells its version. Intel's builds carry it in the file's name, and Debian's in the
/// source paths inside the file.
std::string versionOfIgc(void* library) {
    const link_map* loaded = nullptr;
    llvm::SmallString<256> path;
    if (dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&loaded)) != 0 ||
        llvm::sys::fs::real_path(loaded->l_name, path))
        return "unknown";

    const llvm::StringRef named = path.str().rsplit(".so.").second;
    const auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
    if (named != "1.0.1" || !file)
        return named.str();
    const llvm::StringRef prefix = "intel-graphics-compiler-";
    const llvm::StringRef bytes = (*file)->getBuffer();
    const auto* found =
        static_cast<const char*>(memmem(bytes.data(), bytes.size(), prefix.data(), prefix.size()));
    if (found == nullptr)
        return "unknown";
    return bytes.drop_front(found + prefix.size() - bytes.data())
        .take_while([](char c) { return llvm::isDigit(c) || c == '.'; })
        .str();
}

bool isFamily(llvm::StringRef device) {
    return llvm::Regex("^(gen[0-9]+[a-z]*|xe[0-9]*(-[a-z]+)?)$").match(device);
}

} // namespace

std::vector<protocol::Tool> loadIgc(Channel& channel) {
    void* library = dlopen("libigc.so.1", RTLD_NOW);
    if (library == nullptr)
        channel.reject({.cause = std::string("the Intel Graphics Compiler does not load: ") + dlerror(),
                        .remedy = "Install the package intel-opencl-icd."});
    return {{.name = "IGC", .version = versionOfIgc(library)},
            {.name = "ocloc", .version = query({"query", "OCL_DRIVER_VERSION"}, "OCL_DRIVER_VERSION")},
            {.name = "LLVM", .version = LLVM_VERSION_STRING}};
}

std::vector<std::string> listDevices() {
    const std::string help = query({"compile", "--help"});
    llvm::SmallVector<llvm::StringRef> lists;
    llvm::StringRef(help).split(lists, "<device_type> can be:");
    std::vector<std::string> devices;
    for (const llvm::StringRef list : llvm::drop_begin(lists)) {
        llvm::SmallVector<llvm::StringRef> names;
        list.split('\n').first.split(names, ',');
        for (const llvm::StringRef name : names)
            if (!name.trim().empty() && !name.trim().contains(' '))
                devices.push_back(name.trim().str());
    }
    return devices;
}

std::string resolveDevice(Channel& channel) {
    const std::string& device = channel.request().device;
    const std::string lowerCase = llvm::StringRef(device).lower();
    const std::vector<std::string> known = listDevices();
    const bool isNumber = llvm::Regex("^(0x[0-9a-f]+|[0-9]+(\\.[0-9]+){2})$").match(lowerCase);
    if (!isNumber && !llvm::is_contained(known, lowerCase))
        channel.reject({.cause = "ocloc knows no device '" + device + "'",
                        .remedy = "`irscope doctor` lists the devices.",
                        .unknownName = device,
                        .validNames = known});

    llvm::SmallVector<llvm::StringRef> match;
    const std::string members = isFamily(lowerCase) ? query({"ids", lowerCase}) : "";
    return llvm::Regex("[0-9]+\\.[0-9]+\\.[0-9]+").match(members, &match) ? match[0].str() : lowerCase;
}

int build(const protocol::Request& request, const std::string& device, const std::string& program) {
    using enum protocol::Language;
    const std::string name = request.language == OpenClC ? "input.cl" : "input";
    std::vector<std::string> arguments{
        "compile", "-file", name, "-device", device, "-out_dir", request.scratchFolder};
    if (request.language != OpenClC)
        arguments.emplace_back(request.language == Spirv ? "-spirv_input" : "-llvm_input");
    if (!request.options.empty())
        arguments.insert(arguments.end(), {"-options", llvm::join(request.options, " ")});

    FileArrays sources;
    sources.add(name, program, request.language == OpenClC);
    FileArrays headers;
    for (const protocol::File& header : request.headers)
        headers.add(header.name, header.bytes, /*isText=*/true);
    std::vector<const char*> argv = toArgv(arguments);
    return oclocInvoke(argv.size(), argv.data(), 1, sources.data.data(), sources.sizes.data(),
                       sources.names.data(), headers.names.size(), headers.data.data(), headers.sizes.data(),
                       headers.names.data(), nullptr, nullptr, nullptr, nullptr);
}

std::string toBitcode(const llvm::Module& module) {
    std::string bitcode;
    llvm::raw_string_ostream out(bitcode);
    llvm::WriteBitcodeToFile(module, out, /*ShouldPreserveUseListOrder=*/true);
    return bitcode;
}

std::string firstError(llvm::StringRef output, int status) {
    llvm::SmallVector<llvm::StringRef> match;
    if (llvm::Regex("[Ee]rror: ([^\n]+)(\n(in (kernel|function)[^\n]*))?").match(output, &match))
        return (match[1] + " " + match[3]).str();
    return "the build failed with error code " + std::to_string(status);
}

bool isInIgc(const void* address) {
    Dl_info place{};
    return dladdr(address, &place) != 0 && llvm::StringRef(place.dli_fname).contains("libigc.");
}

} // namespace irscope::worker
