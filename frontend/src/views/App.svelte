<main>Pinbox</main>
