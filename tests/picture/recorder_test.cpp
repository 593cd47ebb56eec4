#include "base/files.h"
#include "base/process.h"
#include "picture/recorder.h"
#include "pictures.h"
#include "support/checks.h"

#include <QScopeGuard>
#include <fmt/format.h>
#include <sys/resource.h>

#include <csignal>

#define TESSERA_SKIP_WITHOUT_FFMPEG()                                                              \
    if (!findProgram("ffmpeg") || !findProgram("ffprobe")) {                                       \
        QSKIP("ffmpeg or ffprobe is not installed");                                               \
    }

namespace tessera::test {
namespace {

namespace fs = std::filesystem;

constexpr Region kFilmedGrid = Region::centred({24, 16});
/// Odd sides, with a margin around the grid.
constexpr Size kFilmedSize{101, 69};
constexpr Size kPaddedSize{102, 70};

} // namespace

/// While it lives, `ffmpeg` is a shell script. In it, $real is the true one and $here its folder.
class MockEncoder {
public:
    explicit MockEncoder(std::string_view script) {
        const fs::path program = folder_.path() / "ffmpeg";
        writeFile(program, fmt::format("#!/bin/sh\nreal='{}'\nhere='{}'\n{}\n",
                                       findProgram("ffmpeg").value_or("").string(),
                                       folder_.path().string(), script));
        fs::permissions(program, fs::perms::owner_all);
        qputenv("PATH", folder_.path().c_str() + (":" + searchPath_));
    }
    MockEncoder(const MockEncoder&) = delete;
    MockEncoder& operator=(const MockEncoder&) = delete;
    ~MockEncoder() { qputenv("PATH", searchPath_); }

    const fs::path& folder() const { return folder_.path(); }

private:
    TemporaryFolder folder_;
    QByteArray searchPath_ = qgetenv("PATH");
};

/// A soup, and what each frame captured from it should show.
struct Film {
    std::unique_ptr<Simulation> simulation = soupOn(kFilmedGrid);
    std::vector<Pixels> expected;
    Size decodedSize = kFilmedSize;

    void shoot(Recorder& recorder, Index frames) {
        for (Index frame = 0; frame < frames; ++frame) {
            recorder.capture(*simulation, kFilmedGrid);
            expected.push_back(
                expectedPicture(*simulation, recorder.recording().shot, decodedSize, {2, 2}, 4));
            // Fresh cells keep every frame unlike its neighbours.
            simulation->as<GridSimulation>()->fill(Region::centred({8, 8}),
                                                   Soup{.seed = expected.size()});
            simulation->advance(1);
        }
    }

    /// The largest difference between the frames and the first ones captured.
    int differenceFrom(const std::vector<Pixels>& frames) const {
        int largest = 0;
        for (std::size_t frame = 0; frame < frames.size(); ++frame) {
            largest = std::max(largest, largestDifference(frames[frame], expected.at(frame)));
        }
        return largest;
    }
};

class RecorderTest : public QObject {
    Q_OBJECT

    std::optional<TemporaryFolder> folder_;

    fs::path place(const std::string& name) const { return folder_->path() / name; }
    Recording recordingTo(const std::string& name) const {
        return {place(name), {kFilmedGrid, kFilmedSize}};
    }
    template <class Kind = InputError> static QString refusalOf(const Recording& recording) {
        return errorOf<Kind>([&] { const Recorder recorder(recording); });
    }
    static QString failureOf(Film& film, const Recording& recording, Index frames) {
        return errorOf<Error>([&] {
            Recorder recorder(recording);
            film.shoot(recorder, frames);
            recorder.finish();
        });
    }
    static void addVideoFormats() {
        QTest::addColumn<QString>("extension");
        QTest::addColumn<bool>("lossy");
        QTest::newRow("mp4") << ".mp4" << true;
        QTest::newRow("webm") << ".webm" << true;
        QTest::newRow("gif") << ".gif" << false;
        QTest::newRow("mkv") << ".mkv" << false;
    }
    /// Under half the contrast of the cells, so that one wrong cell fails.
    static constexpr int kLossyTolerance = 100;

private slots:
    void init() { folder_.emplace(); }

    void formatFollowsTheName() {
        fs::create_directory(place("take.1"));
        QCOMPARE(recordingFormatOf(place("take.1")), RecordingFormat::PngFrames);
        QCOMPARE(recordingFormatOf("take.mp4/"), RecordingFormat::PngFrames);
        QCOMPARE(recordingFormatOf("frames"), RecordingFormat::PngFrames);
        QCOMPARE(recordingFormatOf("a.MP4"), RecordingFormat::Mp4);
        QCOMPARE(recordingFormatOf("a.WebM"), RecordingFormat::WebM);
        QCOMPARE(recordingFormatOf("a.gif"), RecordingFormat::Gif);
        QCOMPARE(recordingFormatOf("a.mkv"), RecordingFormat::Lossless);
        TESSERA_CONTAINS(errorOf([] { recordingFormatOf("a.avi"); }), ".mp4, .webm, .gif or .mkv");
        TESSERA_CONTAINS(errorOf([] { recordingFormatOf(""); }), "folder");
    }

    void refusesBadSettingsBeforeWriting() {
        const Shot shot{kFilmedGrid};
        TESSERA_CONTAINS(refusalOf({place("a"), shot, 0}), "every 0");
        TESSERA_CONTAINS(refusalOf({place("a"), shot, 1, 0}), "1 to 240");
        TESSERA_CONTAINS(refusalOf({place("a"), shot, 1, 241}), "1 to 240");
        TESSERA_CONTAINS(refusalOf({place("a"), {}}), "empty");
        QVERIFY(fs::is_empty(folder_->path()));
    }

    void refusesUnwritablePlaces() {
        const MockEncoder present("exit 1");
        writeFile(place("file"), "");
        TESSERA_CONTAINS(refusalOf<Error>(recordingTo("file/frames/")), "Not a directory");
        TESSERA_CONTAINS(refusalOf<Error>(recordingTo("absent/a.mp4")), "No such file");
    }

    void pngFramesShowEveryCaptureAcrossABackendSwitch() {
        Film film;
        {
            Recorder recorder(recordingTo("new/frames/"));
            film.shoot(recorder, 6);
            auto other = soupOn(kFilmedGrid, {.backend = Backend::Reference});
            copyState(*film.simulation, *other);
            film.simulation = std::move(other);
            film.shoot(recorder, 6);
            QCOMPARE(recorder.frames(), 12);
        }
        const auto names = namesIn(place("new/frames"));
        QCOMPARE(names.size(), 12);
        for (std::size_t frame = 0; frame < names.size(); ++frame) {
            QCOMPARE(names[frame], fmt::format("frame-{:06}.png", frame));
            QCOMPARE(readPng(place("new/frames") / names[frame]), film.expected[frame]);
        }
    }

    void neverMixesOrOverwritesFrames() {
        Film film;
        Recorder recorder(recordingTo("frames"));
        writeFile(place("frames/frame-000001.png"), "theirs");
        TESSERA_CONTAINS(refusalOf(recordingTo("frames")), "already holds frames");
        film.shoot(recorder, 2);
        TESSERA_CONTAINS(errorOf<Error>([&] { recorder.finish(); }), "1 frame was kept in");
        QCOMPARE(readFile(place("frames/frame-000001.png")), "theirs");
    }

    void takesNoFramesAfterFinishing() {
        Film film;
        Recorder recorder(recordingTo("frames"));
        recorder.finish();
        recorder.finish();
        TESSERA_CONTAINS(errorOf<Error>([&] { film.shoot(recorder, 1); }), "already ended");
    }

    void videoShowsEveryCapture_data() { addVideoFormats(); }
    void videoShowsEveryCapture() {
        TESSERA_SKIP_WITHOUT_FFMPEG();
        QFETCH(const QString, extension);
        QFETCH(const bool, lossy);
        // Relative, so that the name itself starts with the dash.
        const fs::path home = fs::current_path();
        const auto goHome = qScopeGuard([&] { fs::current_path(home); });
        fs::current_path(folder_->path());
        const std::string name = "-take:1 of %03d 'é' $x" + extension.toStdString();

        Film film{.decodedSize = lossy ? kPaddedSize : kFilmedSize};
        Recorder recorder({name, {kFilmedGrid, kFilmedSize}, 1, kFrameRateLimit});
        film.shoot(recorder, 20);
        // Identical frames count too.
        recorder.capture(*film.simulation, kFilmedGrid);
        film.shoot(recorder, 1);
        film.expected.push_back(film.expected.back());
        recorder.finish();

        QCOMPARE(namesIn("."), std::vector{name});
        const auto frames = readVideo(name, film.decodedSize);
        QCOMPARE(frames.size(), 22);
        QCOMPARE_LE(film.differenceFrom(frames), lossy ? kLossyTolerance : 0);
    }

    void lossyVideoKeepsItsColours() {
        TESSERA_SKIP_WITHOUT_FFMPEG();
        for (const char* name : {"a.mp4", "a.webm"}) {
            const auto simulation = soupOn(kFilmedGrid);
            simulation->as<GridSimulation>()->fill(kFilmedGrid, Soup{.density = 1});
            const Shot shot{kFilmedGrid, Size{48, 32}};
            Recorder recorder({place(name), shot});
            recorder.capture(*simulation, kFilmedGrid);
            recorder.finish();
            QCOMPARE_LE(largestDifference(readVideo(place(name), *shot.size).at(0),
                                          expectedPicture(*simulation, shot, *shot.size, {}, 2)),
                        3);
            QCOMPARE(probeVideo(place(name), "stream=color_space,color_primaries"),
                     std::string("color_space=bt709\ncolor_primaries=bt709\n"));
        }
    }

    void gifPlaysNoFasterThanBrowsersAllow() {
        TESSERA_SKIP_WITHOUT_FFMPEG();
        Film film;
        Recorder recorder({place("a.gif"), {kFilmedGrid, kFilmedSize}, 1, 60});
        film.shoot(recorder, 4);
        recorder.finish();
        QCOMPARE(probeVideo(place("a.gif"), "packet=pts"),
                 std::string("pts=0\npts=2\npts=4\npts=6\n"));
    }

    void slowEncoderHoldsTheCallerBackAndLosesNothing() {
        TESSERA_SKIP_WITHOUT_FFMPEG();
        Film film;
        {
            const MockEncoder stalled(
                R"(until [ -e "$here/go" ]; do sleep 0.02; done; exec "$real" "$@")");
            Recorder recorder(recordingTo("a.mkv"));
            constexpr Index kFarBeyondAnyBuffer = 2000;
            while (recorder.frames() < kFarBeyondAnyBuffer &&
                   recorder.waitForRoom(std::chrono::milliseconds(100))) {
                film.shoot(recorder, 1);
            }
            writeFile(stalled.folder() / "go", "");
            QCOMPARE_LT(recorder.frames(), kFarBeyondAnyBuffer);
            film.shoot(recorder, 10);
        }
        QCOMPARE(readVideo(place("a.mkv"), kFilmedSize), film.expected);
    }

    void withoutFfmpegOnlyFramesWork() {
        const QByteArray searchPath = qgetenv("PATH");
        const auto restore = qScopeGuard([&] { qputenv("PATH", searchPath); });
        qputenv("PATH", folder_->path().c_str());
        writeFile(place("a.mp4"), "old");
        QVERIFY(!canEncodeVideo());
        TESSERA_CONTAINS(refusalOf<Error>(recordingTo("a.mp4")), "PNG frames work without it");
        QCOMPARE(readFile(place("a.mp4")), "old");

        Film film;
        Recorder recorder(recordingTo("frames"));
        film.shoot(recorder, 1);
        recorder.finish();
        QCOMPARE(readPng(place("frames/frame-000000.png")), film.expected.front());
    }

    void encoderThatCannotStartLeavesTheOldVideo() {
        writeFile(place("a.mp4"), "old");
        const auto failureWith = [&](std::string_view script, Index frames) {
            const MockEncoder broken(script);
            Film film;
            return failureOf(film, recordingTo("a.mp4"), frames);
        };
        TESSERA_CONTAINS(failureWith("echo Unknown encoder >&2; exit 1", 2000),
                         "ffmpeg failed: Unknown encoder. No frames were kept");
        TESSERA_CONTAINS(failureWith("kill -KILL $$", 1), "signal 9");
        TESSERA_CONTAINS(failureWith("while read -r _; do :; done", 1), "without saying why");
        TESSERA_CONTAINS(failureWith("exit 1", 0), "nothing was thrown");
        QCOMPARE(namesIn(folder_->path()), std::vector<std::string>{"a.mp4"});
        QCOMPARE(readFile(place("a.mp4")), "old");
    }

    void finishedVideoReplacesTheOldOneThroughALink() {
        TESSERA_SKIP_WITHOUT_FFMPEG();
        writeFile(place("a.mkv"), "old");
        writeFile(place("a.partial.mkv"), "rescued earlier");
        fs::create_symlink("a.mkv", place("link.mkv"));
        Film film;
        Recorder recorder(recordingTo("link.mkv"));
        film.shoot(recorder, 3);
        QCOMPARE(readFile(place("a.mkv")), "old");
        recorder.finish();
        QCOMPARE(readVideo(place("a.mkv"), kFilmedSize), film.expected);
        QCOMPARE(readFile(place("a.partial.mkv")), "rescued earlier");
        QCOMPARE(namesIn(folder_->path()).size(), 3);
    }

    /// The limit on a file's size stands in for a full disk. It cuts the file at an arbitrary byte,
    /// as killing the encoder might.
    void fullDiskLeavesAPlayableVideo_data() { addVideoFormats(); }
    void fullDiskLeavesAPlayableVideo() {
        TESSERA_SKIP_WITHOUT_FFMPEG();
        QFETCH(const QString, extension);
        QFETCH(const bool, lossy);
        Recording recording = recordingTo("a" + extension.toStdString());
        recording.framesPerSecond = 5;
        Film film{.decodedSize = lossy ? kPaddedSize : kFilmedSize};
        QString message;
        {
            const MockEncoder limited(R"(trap '' XFSZ; ulimit -f 40; exec "$real" "$@")");
            message = failureOf(film, recording, 2000);
        }
        TESSERA_CONTAINS(message, "File too large");
        const auto frames = readVideo(recording.path, film.decodedSize);
        TESSERA_CONTAINS(
            message,
            QString(". %1 frames were kept in %2").arg(frames.size()).arg(recording.path.c_str()));
        QCOMPARE_LE(film.differenceFrom(frames), lossy ? kLossyTolerance : 0);
    }

    void diskThatFillsAtTheVeryEndIsReported() {
        TESSERA_SKIP_WITHOUT_FFMPEG();
        const MockEncoder limited(R"(trap '' XFSZ; ulimit -f 3; exec "$real" "$@")");
        Film film;
        TESSERA_CONTAINS(failureOf(film, recordingTo("a.mp4"), 10), "File too large");
    }

    /// What the encoder sees when the program is killed.
    void inputThatEndsWithinAFrameLeavesTheWholeOnes() {
        TESSERA_SKIP_WITHOUT_FFMPEG();
        Film film{.decodedSize = kPaddedSize};
        {
            // A frame is 7,993 bytes.
            const MockEncoder cut(R"(head -c 60000 | "$real" "$@")");
            TESSERA_CONTAINS(failureOf(film, recordingTo("a.mp4"), 2000), "7 frames were kept");
        }
        const auto frames = readVideo(place("a.mp4"), kPaddedSize);
        QCOMPARE(frames.size(), 7);
        QCOMPARE_LE(film.differenceFrom(frames), kLossyTolerance);
    }

    void fullDiskLeavesNoBrokenPng() {
        rlimit usual{};
        QCOMPARE(::getrlimit(RLIMIT_FSIZE, &usual), 0);
        QString message;
        {
            const auto handler = std::signal(SIGXFSZ, SIG_IGN);
            const auto restore = qScopeGuard([&] {
                QCOMPARE(::setrlimit(RLIMIT_FSIZE, &usual), 0);
                QVERIFY(std::signal(SIGXFSZ, handler) != SIG_ERR);
            });
            const rlimit small{4096, usual.rlim_max};
            QCOMPARE(::setrlimit(RLIMIT_FSIZE, &small), 0);
            // Two empty frames fit, and a soup does not.
            const Region extent = Region::centred({256, 256});
            const auto simulation = soupOn(extent);
            Recorder recorder({place("frames"), {extent, extent.size()}});
            for (const double density : {0.0, 0.0, 0.5}) {
                simulation->as<GridSimulation>()->fill(extent, Soup{density});
                recorder.capture(*simulation, extent);
            }
            message = errorOf<Error>([&] { recorder.finish(); });
        }
        TESSERA_CONTAINS(message, "File too large. 2 frames were kept in");
        QCOMPARE(namesIn(place("frames")).size(), 2);
        QCOMPARE(readPng(place("frames/frame-000001.png")).size, (Size{256, 256}));
    }
};

TESSERA_SUITE(RecorderTest)

} // namespace tessera::test

#include "recorder_test.moc"
