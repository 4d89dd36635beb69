import os

FIG1 = "figures/fig1.pdf"
EVERYTHING = ["fig1", "simulate_fig1", "simulate_fig1", "simulate_fig1", "summarise_trials", "tabulate_fig1"]


def test_bytes_ignore_cores_chunks_and_the_users_environment(project, clean_fig1):
    (project / "matplotlibrc").write_text(
        "font.size: 30\naxes.facecolor: red\nbackend: TkAgg\naxes.formatter.use_locale: True\n"
    )
    hostile = {
        "LC_ALL": "de_DE.UTF-8",
        "DISPLAY": ":99",
        "TZ": "Asia/Tokyo",
        "PYTHONHASHSEED": "7",
        "SOURCE_DATE_EPOCH": "5",
    }
    project.run(FIG1, "--cores", "1", config=["fig1={trials_per_job: 5}"], **hostile)
    assert project.fig1() == clean_fig1


def test_a_change_reruns_what_depends_on_it_and_nothing_else(project):
    both = (FIG1, "figures/fig5.pdf")
    project.run(*both)
    assert project.jobs(*both, "-n") == []
    assert project.jobs(*both, "-n", config=["seed=2"]) == EVERYTHING
    assert project.jobs(*both, "-n", config=["fig5={shape: 3}"]) == ["fig5", "tabulate_fig5"]
    assert project.jobs(*both, "-n", config=["fig1={trials: 8}"]).count("simulate_fig1") == 1
    for module, expected in [
        ("scheduling/criteria.py", []),
        ("plotting/theme.py", ["fig1", "fig5"]),
        ("inference/em.py", EVERYTHING),
    ]:
        source = project / "src/rankbound" / module
        original = source.read_bytes()
        source.write_bytes(original + b"# edited\n")
        assert project.jobs(*both, "-n") == expected
        source.write_bytes(original)


def test_switching_configurations_never_keeps_the_others_numbers(project):
    def build(*arguments):
        project.run("figures/fig2.pdf", *arguments, config=["fig2={sizes: [5]}"])
        return [(project / name).read_bytes() for name in ("results/fig2.csv", "figures/fig2.pdf")]

    full, quick, again = build(), build("--configfile", "config/quick.yaml"), build()
    assert full == again
    assert full[0] != quick[0]
    assert full[1] != quick[1]


def test_a_misspelt_key_stops_before_any_job(project):
    assert "fig4.budgit: unknown key" in project.run(FIG1, config=["fig4={budgit: 5}"], fails=True)
    assert not (project / "results").exists()


def test_verify_fails_and_keeps_its_table_when_t3_has_the_printed_sign(project):
    source = project / "src/rankbound/bounds/moments.py"
    source.write_text(
        source.read_text("utf-8").replace("return inverse_square(np.add", "return -inverse_square(np.add"),
        "utf-8",
    )
    assert "identities fail" in project.run("verify", "--configfile", "config/quick.yaml", fails=True)
    assert any(
        "BCRB" in row and row.endswith("False")
        for row in (project / "results/verification.csv").read_text("utf-8").splitlines()
    )


def test_a_users_file_replaced_by_an_older_one_is_read_again(project):
    target, games = "results/data/mine/ranking.csv", project / "games.csv"
    for age, winner, loser in ((2000, "A", "B"), (1000, "B", "A")):
        games.write_text("winner,loser\n" + f"{winner},{loser}\n" * 9)
        os.utime(games, (age, age))
        project.run(target, config=["data={mine: {path: games.csv}}"])
        assert (project / target).read_text().splitlines()[1].startswith(f"{winner},1,")
