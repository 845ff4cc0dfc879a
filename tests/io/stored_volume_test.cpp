// Volumes whose integers stay integers.
#include "compute/analysis/summary.h"
#include "compute/io/volume/numbers.h"
#include "tests/io/dicom_files.h"

#include <numeric>

namespace kerma::test {
namespace {

class StoredVolumes : public DicomFiles {
protected:
    StoredVolume stored(const std::filesystem::path& path) {
        return read_stored_volume(path, warnings);
    }

    /// `fields` are whole lines.
    std::filesystem::path nrrd(const std::string& fields, const std::string& data) const {
        return folder.write("made.nrrd", "NRRD0004\ndimension: 3\n" + fields + '\n' + data);
    }

    /// Each format names the type as its standard does, and holds the type's extremes.
    template <class Integer>
    void expect_kept(const std::string& in_nrrd, const std::string& in_metaimage, int in_nifti) {
        using Limits = std::numeric_limits<Integer>;
        const std::vector<Integer> values{Limits::min(), 1, Limits::max() - 1, Limits::max()};
        for (const char* name : {"a.nrrd", "a.nii", "a.nii.gz", "a.mha", "a.mhd"}) {
            write_stored_volume({Grid{{2, 1, 2}}, values, "HU"}, folder / name);
            EXPECT_EQ(stored(folder / name).values, StoredValues(values)) << in_nrrd << ' ' << name;
            EXPECT_EQ(read(folder / name).values, std::vector<float>(values.begin(), values.end()));
        }
        EXPECT_THAT(file_text(folder / "a.nrrd"), testing::HasSubstr("type: " + in_nrrd + '\n'));
        EXPECT_THAT(file_text(folder / "a.mha"), testing::HasSubstr("= " + in_metaimage + '\n'));
        EXPECT_EQ(file_text(folder / "a.nii").substr(70, 4),
                  words({in_nifti, 8 * sizeof(Integer)}));
        EXPECT_EQ(file_text(folder / "a.raw"), binary_values(values));
    }
};

template <class Number>
StoredValues numbers_as(std::initializer_list<Number> values) {
    return std::vector<Number>(values);
}

TEST_F(StoredVolumes, EveryIntegerTypeAndValueSurvivesEveryFormat) {
    expect_kept<std::uint8_t>("uint8", "MET_UCHAR", 2);
    expect_kept<std::int8_t>("int8", "MET_CHAR", 256);
    expect_kept<std::uint16_t>("uint16", "MET_USHORT", 512);
    expect_kept<std::int16_t>("int16", "MET_SHORT", 4);
    expect_kept<std::uint32_t>("uint32", "MET_UINT", 768);
    expect_kept<std::int32_t>("int32", "MET_INT", 8);
    expect_kept<std::uint64_t>("uint64", "MET_ULONG_LONG", 1280);
    expect_kept<std::int64_t>("int64", "MET_LONG_LONG", 1024);
}

TEST_F(StoredVolumes, IntegersAreTurnedToThePatientsOrderAndByteOrder) {
    const auto file = nrrd("type: short\nendian: big\nencoding: raw\nsizes: 3 2 1\nspace: LPS\n"
                           "space directions: (0,-1,0) (-2,0,0) (0,0,3)\n",
                           words({0x100, 0x200, 0x300, 0x400, 0x500, 0xFAFF}));
    const StoredVolume volume = stored(file);
    EXPECT_EQ(volume.values, numbers_as<std::int16_t>({-6, 3, 5, 2, 4, 1}));
    EXPECT_EQ(volume.grid.size, IVec3(2, 3, 1));
    EXPECT_EQ(volume.grid.origin_mm, DVec3(-2, -2, 0));
}

TEST_F(StoredVolumes, FloatsStayFloatsThoughTheyAreWhole) {
    write_volume({Grid{{2, 1, 1}}, {0, 1}}, folder / "a.nrrd");
    EXPECT_EQ(stored(folder / "a.nrrd").values, numbers_as<float>({0, 1}));
    EXPECT_EQ(stored(nrrd("type: float\nencoding: text\nsizes: 2 1 1\n", "0 1")).values,
              numbers_as<float>({0, 1}));
}

TEST_F(StoredVolumes, RescaledIntegersStayIntegersOnlyIfNoValueChanges) {
    const auto rescaled = [this](float slope, float intercept) { // RAS, so each row is reversed
        return stored(folder.write("a.nii", NiftiBytes().put<float>(112, {slope, intercept}).bytes))
            .values;
    };
    EXPECT_EQ(rescaled(1, -1024), numbers_as<std::int16_t>({-1022, -1023, -1020, -1021}));
    EXPECT_EQ(rescaled(0.5, 0), numbers_as<float>({1, 0.5, 2, 1.5}));
}

TEST_F(StoredVolumes, TiltedLabelsAreResampledAsIntegers) {
    const auto file = nrrd("type: int\nencoding: text\nsizes: 1 2 2\nspace: LPS\n"
                           "space directions: (10,0,0) (0,10,0) (0,7,10)\n",
                           "3 300 3 300");
    EXPECT_EQ(stored(file).values, numbers_as<std::int16_t>({3, 300, 0, 0, 3, 300}));
}

TEST_F(StoredVolumes, DicomIsInt16UnlessOneSliceNeedsMore) {
    for (const auto& [slope, expected] :
         {std::pair{"1", numbers_as<std::int16_t>({-7, -7, 301, 301})},
          {"1000", numbers_as<std::int32_t>({-7, -7, 301'000, 301'000})},
          {"0.5", numbers_as<float>({-7, -7, 150.5, 150.5})}}) {
        add(slice_at(0, -7, {{Tag::rescale_slope, "1"}, {Tag::rescale_intercept, "0"}}), slope);
        add(slice_at(2, 301, {{Tag::rescale_slope, slope}, {Tag::rescale_intercept, "0"}}), slope);
        EXPECT_EQ(stored(folder / slope).values, expected) << slope;
    }
}

TEST_F(StoredVolumes, ACutOffFileOfIntegersIsRefused) {
    std::vector<std::int32_t> values(1000);
    std::iota(values.begin(), values.end(), 0);
    for (const char* name : {"a.nrrd", "a.nii.gz"}) {
        write_stored_volume({Grid{{10, 10, 10}}, values}, folder / name);
        std::filesystem::resize_file(folder / name, std::filesystem::file_size(folder / name) - 99);
        EXPECT_THAT([&] { stored(folder / name); }, refuses_with("is cut off"));
    }
}

TEST(Narrowing, TakesTheSmallestTypeThatChangesNoValue) {
    EXPECT_EQ(narrowed({0, 255}), numbers_as<std::uint8_t>({0, 255}));
    EXPECT_EQ(narrowed({0, 256}), numbers_as<std::int16_t>({0, 256}));
    EXPECT_EQ(narrowed({-1, 0}), numbers_as<std::int16_t>({-1, 0}));
    EXPECT_EQ(narrowed({0, 32768}), numbers_as<std::uint16_t>({0, 32768}));
    EXPECT_EQ(narrowed({-1, 32768}), numbers_as<std::int32_t>({-1, 32768}));
    for (const float last : {0.5F, 0x1p24F, -INFINITY, NAN}) { // 2²⁴ + 1 is rounded to 2²⁴
        std::vector<float> values(300'001);
        values.back() = last;
        EXPECT_TRUE(std::holds_alternative<std::vector<float>>(narrowed(values))) << last;
    }
}

TEST(Summaries, CoverEveryValueThatIsANumber) {
    std::vector<float> values(100'003, NAN);
    EXPECT_TRUE(std::isnan(summary_of(values).least) && std::isnan(summary_of(values).most));
    values[16'384] = -2;
    values[50'001] = -6;
    values.back() = -1;
    const Summary floats = summary_of(values);
    EXPECT_EQ(std::tuple(floats.least, floats.most, floats.mean), std::tuple(-6, -1, -3));

    const Summary full = summary_of(StoredVolume{{}, std::vector<std::uint16_t>(100'003, 65535)});
    EXPECT_EQ(std::tuple(full.least, full.most, full.mean), std::tuple(65535, 65535, 65535));
}

} // namespace
} // namespace kerma::test
