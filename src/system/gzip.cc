#include "system/gzip.h"

#include <zlib.h>

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "base/status.h"

namespace tpuresolve::inline v1 {

namespace {

struct Zlib {
  BundledLibrary library{"libz.so.1"};
  TPURESOLVE_IMPORT_BUNDLED(begin, inflateInit2_);
  TPURESOLVE_IMPORT_BUNDLED(unpack, inflate);
  TPURESOLVE_IMPORT_BUNDLED(reset, inflateReset);
  TPURESOLVE_IMPORT_BUNDLED(end, inflateEnd);
  bool usable = library.complete();
};

class ZlibGunzip final : public Gunzip {
 public:
  explicit ZlibGunzip(const Zlib& zlib) : zlib_(zlib) {
    constexpr int kGzipOnly = 16;
    zlib_.begin(&stream_, MAX_WBITS + kGzipOnly, ZLIB_VERSION, sizeof(stream_));
  }
  ~ZlibGunzip() override { zlib_.end(&stream_); }

  absl::Status Feed(std::string_view packed, const Take& take) override {
    stream_.next_in =
        reinterpret_cast<Bytef*>(const_cast<char*>(packed.data()));
    stream_.avail_in = static_cast<uInt>(packed.size());
    do {
      stream_.next_out = reinterpret_cast<Bytef*>(buffer_.data());
      stream_.avail_out = static_cast<uInt>(buffer_.size());
      const int result = zlib_.unpack(&stream_, Z_NO_FLUSH);
      if (result == Z_BUF_ERROR) break;
      if (result != Z_OK && result != Z_STREAM_END)
        return Invalid("is a damaged gzip file");
      RETURN_IF_ERROR(
          take({buffer_.data(), buffer_.size() - stream_.avail_out}));
      is_whole_ = result == Z_STREAM_END;
      if (is_whole_) zlib_.reset(&stream_);
    } while (stream_.avail_in > 0 || stream_.avail_out == 0);
    return absl::OkStatus();
  }

  absl::Status Finish() const override {
    return is_whole_ ? absl::OkStatus()
                     : Invalid(
                           "is a gzip file that is cut short; `zcat FILE |` "
                           "gives its start");
  }

 private:
  const Zlib& zlib_;
  z_stream stream_{};
  std::string buffer_ = std::string(size_t{1} << 18, '\0');
  bool is_whole_ = false;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Gunzip>> Gunzip::Open(const LoadGuard& guard) {
  if (const Zlib* zlib = Load<Zlib>(guard))
    return std::make_unique<ZlibGunzip>(*zlib);
  return Error(Code::kFailedPrecondition,
               "is compressed with gzip, and zlib could not be loaded (apt-get "
               "install zlib1g)");
}

}  // namespace tpuresolve::inline v1
