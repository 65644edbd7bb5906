import click


@click.command("methods")
@click.argument("names", nargs=-1)
def command(names: tuple[str, ...]) -> None:
    """List the stages of discovery and their settings.

    NAMES keeps only those stages. `discover --method NAME` runs a stage with its usual partners, and
    `--option NAME=VALUE` changes a setting.
    """
    from motifsmith.api.methods import methods

    stages = methods()
    known = [stage.name for stage in stages]
    if unknown := set(names) - set(known):
        raise click.UsageError(f"unknown stage {min(unknown)!r}; choose from {', '.join(known)}")
    if not names:
        click.echo("hybrid: words, refinement and a genetic search. auto, the default: those, chosen for the data.\n")
    for stage in (stage for stage in stages if stage.name in (names or known)):
        click.echo(f"{stage.name} ({stage.kind}{'; after ' * bool(stage.after)}{stage.after})\n  {stage.essence}")
        if stage.command:
            click.echo(f"  As a method: {stage.command}")
        for setting in stage.settings:
            default = "" if setting.default is None else f"={setting.default}"
            click.echo(f"    {f'{setting.name}{default}':<20}  {setting.about.meaning} ({setting.allowed})")
        click.echo()
