#include "core/worker/intel/ProgramBinary.h"

#include <llvm/Support/DataExtractor.h>

namespace irscope::worker {
namespace {

constexpr std::uint32_t kAllocateLocalSurface = 15;
constexpr std::uint32_t kTokenHeaderSize = 8;

/// Each token starts with its kind and its size.
std::uint32_t localMemoryIn(llvm::StringRef tokens) {
    const llvm::DataExtractor data(tokens, /*IsLittleEndian=*/true, /*AddressSize=*/8);
    for (std::uint64_t start = 0; data.isValidOffset(start);) {
        std::uint64_t at = start;
        const std::uint32_t kind = data.getU32(&at);
        start += std::max(data.getU32(&at), kTokenHeaderSize);
        at += sizeof(std::uint32_t); // the surface's offset
        if (kind == kAllocateLocalSurface)
            return data.getU32(&at);
    }
    return 0;
}

} // namespace

llvm::StringMap<std::uint32_t> localMemoryOfKernels(llvm::StringRef binary) {
    llvm::DataExtractor data(binary.substr(binary.find("CTNI")), /*IsLittleEndian=*/true,
                             /*AddressSize=*/8);
    llvm::DataExtractor::Cursor at(
        16); // past the magic number, the version, the device and the size of a pointer
    const std::uint32_t kernelCount = data.getU32(at);
    data.skip(at, 4);               // the stepping
    data.skip(at, data.getU32(at)); // the program's own tokens

    llvm::StringMap<std::uint32_t> sizes;
    for (std::uint32_t kernel = 0; kernel < kernelCount && at; ++kernel) {
        data.skip(at, 12); // a checksum and a hash
        const std::uint32_t nameSize = data.getU32(at);
        const std::uint32_t tokensSize = data.getU32(at);
        std::uint64_t heapsSize = 0;
        for (int heap = 0; heap < 4; ++heap)
            heapsSize += data.getU32(at);
        data.skip(at, 4); // the size of the code without its padding
        const llvm::StringRef name = data.getBytes(at, nameSize).rtrim('\0');
        data.skip(at, heapsSize);
        sizes[name] = localMemoryIn(data.getBytes(at, tokensSize));
    }
    return llvm::errorToBool(at.takeError()) ? llvm::StringMap<std::uint32_t>() : sizes;
}

} // namespace irscope::worker
