from chromatell_server.cli import main

main(prog_name="chromatell")
