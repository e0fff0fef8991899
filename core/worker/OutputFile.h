// The file that the compiler's standard output and error go to, which is shared out among the steps.
#pragma once

#include <cstdint>
#include <string>

namespace irscope::worker {

class OutputFile {
public:
    explicit OutputFile(const std::string& path);

    /// What the compiler has printed since the last `take`.
    std::string peek() const { return read(size()); }
    std::string take();
    /// How many bytes of the file are taken.
    std::uint64_t taken() const { return taken_; }

private:
    std::uint64_t size() const;
    std::string read(std::uint64_t end) const;
    void watchEnd();

    int descriptor_;
    std::uint64_t taken_;
    /// Most steps print nothing, and take little longer than a system call. So the file's last page is
    /// mapped. The byte after its end reads as zero until something is appended.
    void* lastPage_ = nullptr;
    const volatile char* end_ = nullptr;
};

} // namespace irscope::worker
